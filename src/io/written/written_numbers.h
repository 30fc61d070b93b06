#pragma once

// Numbers as people type them and as web pages print them: "−0.743 643 887", "0,5", "2×10⁵".

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "numbers/decimal.h"

namespace mscope {

/// Decides what "1,500" means: 1.5 as a coordinate, and 1500 as a magnitude such as a zoom.
enum class NumberKind { coordinate, magnitude };

/// The text with typographic signs, spaces and superscripts replaced by their ASCII forms.
std::string with_ascii_signs(std::string_view text);

/// Removes a number from the start of ASCII text, and returns it. Returns nothing, and leaves the
/// text alone, when none starts there. Throws InputError, starting with `what`, for a number that
/// has two meanings.
std::optional<Decimal> take_number(std::string_view& text, NumberKind kind, std::string_view what);

/// These read a text that is one number, and throw InputError, starting with `what`.
Decimal parse_written_number(std::string_view text, NumberKind kind, std::string_view what);
int64_t parse_written_count(std::string_view text, std::string_view what, int64_t least,
                            int64_t most);

}  // namespace mscope
