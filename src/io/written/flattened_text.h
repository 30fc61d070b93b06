#pragma once

#include <string>
#include <string_view>

namespace mscope {

/// The text as plain labels beside plain numbers: without the syntax of web addresses, XML or a
/// table of one row, and with ASCII signs.
std::string flattened_text(std::string_view text);

}  // namespace mscope
