#pragma once

#include <string>
#include <string_view>

namespace mscope {

/// Sixteen hexadecimal digits that are the same on every system and in every release, unlike
/// std::hash, so they can name or check a stored file. They are no defence against forgery.
std::string stable_hash(std::string_view bytes);

}  // namespace mscope
