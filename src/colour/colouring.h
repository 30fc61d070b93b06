#pragma once

#include <array>
#include <optional>

#include "colour/fit.h"
#include "colour/fractint_colouring.h"
#include "colour/palette.h"
#include "colour/user_shader.h"
#include "fractal/traces.h"

namespace mscope {

/// How a count becomes a position in the palette.
enum class Mapping { smooth, log, histogram, kalles, fractint };
constexpr std::array<const char*, 5> mapping_names{"smooth", "log", "histogram", "kalles",
                                                   "fractint"};

/// Where edges, lighting and Kalles Fraktaler's `Differences` 7 get the distance to the set.
enum class DistanceMethod {
  analytic,    ///< From each orbit's derivative, which costs time while iterating.
  neighbours,  ///< From the counts of neighbouring pixels, which miss what lies between them.
};
constexpr std::array<const char*, 2> distance_method_names{"analytic", "neighbours"};

/// One of Kalles Fraktaler's MultiColors.
struct KallesWave {
  int period = 100;  ///< In entries of the palette. A negative one is the constant -period / 100.
  int channel = 0;   ///< Hue, saturation or value.

  bool operator==(const KallesWave&) const = default;
};

/// The settings of Mapping::kalles. The comments give their keys in a .kfr file.
struct KallesColouring {
  static constexpr int methods = 12;
  static constexpr size_t max_waves = 32;

  int method = 7;        ///< ColorMethod.
  int differences = 3;   ///< Differences: how the slope is measured, from 0 to 7.
  double divisor = 0.1;  ///< IterDiv.
  /// Added to our smooth count, to give that of the file's escape radius.
  double count_shift = -0.268;
  bool flat = false;              ///< Flat.
  bool smooth = true;             ///< Smooth.
  float slope_power = 50;         ///< SlopePower.
  float slope_ratio = 0;          ///< SlopeRatio, in per cent. It is 0 without Slopes.
  float slope_angle = 45;         ///< SlopeAngle.
  std::vector<KallesWave> waves;  ///< MultiColors. It is empty without MultiColor.
  bool blend_waves = false;       ///< BlendMC.
  int degree = 2;  ///< The formula's, which carries the angle on to the file's escape radius.

  bool goes_by_slope() const { return method >= 5 && method <= 8; }

  bool operator==(const KallesColouring&) const = default;
};

struct Colouring {
  /// An edge of width 1 is one pixel wide in a picture of this height.
  static constexpr int edge_reference_height = 1080;
  static constexpr double max_edge_width = 1e4;

  Palette palette = built_in_palettes().front().palette;
  Mapping mapping = Mapping::log;
  float density = 1;        ///< Above 1 repeats the palette more often.
  float offset = 0;         ///< In turns of the palette.
  float edges = 0;          ///< 0 to 1: darkens by estimated distance to the set.
  float lighting = 0;       ///< 0 to 1: shades the slopes.
  float light_angle = 135;  ///< Degrees, anticlockwise from the right.
  Rgb interior;
  std::optional<Fit> locked_fit;  ///< When absent, the palette fits itself to each view.
  float edge_width = 1;
  Rgb edge_colour;
  float gloss = 0;  ///< 0 to 1: a highlight on the slopes. It needs analytic distance.
  DistanceMethod distance = DistanceMethod::analytic;

  Pattern pattern = Pattern::none;
  int stripes = Traces().stripes;
  float pattern_shift = 0.25F;    ///< How far the pattern moves along the palette, in turns.
  float pattern_contrast = 0.3F;  ///< -1 to 1: how much it lightens, or when negative darkens.
  float angle_shift = 0;          ///< Turns of the palette for one turn of the escaped z.
  float tiles = 0;        ///< 0 to 1: darkens the borders of bands and of the angle's turns.
  float period_tint = 0;  ///< 0 to 1: colours the interior from the palette, by its period.

  KallesColouring kalles;
  FractintColouring fractint;
  /// Takes the place of all the above, and may read from it. The user has agreed to run it.
  std::optional<UserShader> shader;

  bool has_analytic_relief() const {
    return distance == DistanceMethod::analytic && (edges > 0 || lighting > 0 || gloss > 0);
  }
  bool has_analytic_slope() const {
    return distance == DistanceMethod::analytic && mapping == Mapping::kalles &&
           kalles.goes_by_slope() && kalles.differences == 7;
  }

  /// Whether a picture may have detail where all its counts are the same.
  bool shows_more_than_counts() const {
    return mapping == Mapping::fractint &&
           (fractint.inside != Inside::colour || fractint.outside != Outside::iter);
  }

  /// Makes the palette fit itself to each view. Fractint's colours cannot, nor can Kalles
  /// Fraktaler's methods that go by the count, so one of our mappings takes their place.
  void refit() {
    locked_fit.reset();
    if (mapping == Mapping::fractint) mapping = Mapping::log;
    if (mapping != Mapping::kalles || (kalles.method >= 4 && kalles.method <= 8)) return;
    mapping = kalles.method == 0 ? Mapping::smooth : Mapping::log;
  }

  bool operator==(const Colouring&) const = default;
};

/// What the colouring needs of each orbit besides its smooth count.
inline Traces traces_for(const Colouring& colouring) {
  const bool numbers = colouring.mapping == Mapping::fractint && colouring.fractint.needs_orbit();
  return {.angle = colouring.angle_shift != 0 || colouring.tiles > 0,
          .distance = colouring.has_analytic_relief() || colouring.has_analytic_slope(),
          .period = colouring.period_tint > 0,
          .pattern = colouring.pattern,
          .stripes = colouring.pattern == Pattern::stripes ? colouring.stripes : Traces().stripes,
          .numbering = numbers ? std::optional<Numbering>(colouring.fractint) : std::nullopt};
}

/// The same, but for the user's shader when there is one.
inline Traces all_traces_for(const Colouring& colouring) {
  return colouring.shader ? colouring.shader->traces(traces_for(colouring)) : traces_for(colouring);
}

}  // namespace mscope
