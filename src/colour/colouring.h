#pragma once

#include <optional>

#include "colour/fit.h"
#include "colour/palette.h"

namespace mscope {

/// How a count becomes a position in the palette.
enum class Mapping { smooth, log, histogram };

struct Colouring {
  Palette palette = built_in_palettes().front().palette;
  Mapping mapping = Mapping::log;
  float density = 1;        ///< Above 1 repeats the palette more often.
  float offset = 0;         ///< In turns of the palette.
  float edges = 0;          ///< 0 to 1: darkens by estimated distance to the set.
  float lighting = 0;       ///< 0 to 1: shades the slopes.
  float light_angle = 135;  ///< Degrees, anticlockwise from the right.
  Rgb interior;
  std::optional<Fit> locked_fit;  ///< When absent, the palette fits itself to each view.

  bool operator==(const Colouring&) const = default;
};

}  // namespace mscope
