#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mscope {

/// sRGB.
struct Rgb {
  uint8_t r = 0;
  uint8_t g = 0;
  uint8_t b = 0;

  bool operator==(const Rgb&) const = default;
};

/// From `from` at 0 to `to` at 1.
Rgb mixed(Rgb from, Rgb to, double share);

struct ColourStop {
  float position = 0;  ///< From 0 up to, but not including, 1.
  Rgb colour;

  bool operator==(const ColourStop&) const = default;
};

/// A gradient that wraps around.
struct Palette {
  std::string name;
  std::vector<ColourStop> stops;  ///< At least one, in order of position.

  /// Blends the neighbouring stops with sine easing. Any position is allowed.
  Rgb at(double position) const;
  /// The same before rounding: red, green and blue from 0 to 255.
  std::array<double, 3> unrounded_at(double position) const;

  static Palette evenly_spaced(std::string name, const std::vector<Rgb>& colours);

  bool operator==(const Palette&) const = default;
};

/// Edits that keep a palette's stops in order. Each returns the index of the stop to select.
size_t add_stop(Palette& palette, float position);
size_t move_stop(Palette& palette, size_t index, float position);
/// A palette's only stop is not removed.
size_t remove_stop(Palette& palette, size_t index);

void reverse_stops(Palette& palette);
void space_stops_evenly(Palette& palette);

struct BuiltInPalette {
  Palette palette;
  bool colour_blind_safe = false;
};

/// The first is the default.
const std::vector<BuiltInPalette>& built_in_palettes();

/// By name, in any case; null when there is none.
const Palette* find_palette(std::string_view name);

Palette random_palette(uint32_t seed);

}  // namespace mscope
