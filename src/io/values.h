#pragma once

// Values as flags and files spell them. Each function throws an InputError that starts with `what`.

#include <cstdint>
#include <string_view>

#include "base/geometry.h"
#include "base/text.h"
#include "colour/palette.h"
#include "numbers/decimal.h"

namespace mscope {

constexpr int max_picture_side = 200'000;
constexpr size_t max_picture_area = 20'000'000'000;
constexpr int max_dpi = 60'000;

double parse_number(std::string_view text, std::string_view what, double least = -1e300,
                    double most = 1e300);
/// Also reads 1e6 and 500.0.
int64_t parse_integer(std::string_view text, std::string_view what, int64_t least, int64_t most);

bool parse_truth(std::string_view text, std::string_view what);

/// "#rrggbb".
Rgb parse_colour(std::string_view text, std::string_view what);
std::string colour_text(Rgb colour);

/// Each is 2 divided by the other.
Decimal radius_from_zoom(const Decimal& zoom, std::string_view what);
Decimal zoom_from_radius(const Decimal& radius);

void validate_picture_size(Size size, std::string_view what);

}  // namespace mscope
