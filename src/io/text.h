#pragma once

#include <cstdint>
#include <string_view>

#include "base/geometry.h"
#include "base/text.h"

namespace mscope {

constexpr int max_picture_side = 200'000;
constexpr size_t max_picture_area = 20'000'000'000;

// These throw InputError, whose message starts with `what`.
double parse_number(std::string_view text, std::string_view what, double least, double most);
/// Also reads 1e6 and 500.0.
int64_t parse_integer(std::string_view text, std::string_view what, int64_t least, int64_t most);
void validate_picture_size(Size size, std::string_view what);

}  // namespace mscope
