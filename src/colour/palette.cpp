#include "colour/palette.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "base/text.h"

namespace mscope {

namespace {

BuiltInPalette built_in(const char* name, bool colour_blind_safe,
                        std::initializer_list<uint32_t> hex_colours) {
  std::vector<Rgb> colours;
  for (const uint32_t hex : hex_colours) {
    colours.push_back({static_cast<uint8_t>(hex >> 16), static_cast<uint8_t>(hex >> 8),
                       static_cast<uint8_t>(hex)});
  }
  return {Palette::evenly_spaced(name, colours), colour_blind_safe};
}

uint8_t to_byte(double value) {
  return static_cast<uint8_t>(std::lround(std::clamp(value, 0., 255.)));
}

size_t insert(Palette& palette, float position, Rgb colour) {
  position = std::clamp(position, 0.F, 0.999F);
  const auto after = std::ranges::upper_bound(palette.stops, position, {}, &ColourStop::position);
  const auto inserted = palette.stops.insert(after, {position, colour});
  return inserted - palette.stops.begin();
}

}  // namespace

Rgb mixed(Rgb from, Rgb to, double share) {
  const auto mix = [&](uint8_t a, uint8_t b) { return to_byte(std::lerp(a, b, share)); };
  return {mix(from.r, to.r), mix(from.g, to.g), mix(from.b, to.b)};
}

Rgb Palette::at(double position) const {
  const auto [r, g, b] = unrounded_at(position);
  return {to_byte(r), to_byte(g), to_byte(b)};
}

std::array<double, 3> Palette::unrounded_at(double position) const {
  position -= std::floor(position);
  const auto after = std::ranges::upper_bound(stops, position, {}, &ColourStop::position);
  const ColourStop& from = after == stops.begin() ? stops.back() : *(after - 1);
  const ColourStop& to = after == stops.end() ? stops.front() : *after;
  const double start = from.position - (after == stops.begin() ? 1.0 : 0.0);
  const double end = to.position + (after == stops.end() ? 1.0 : 0.0);
  const double t = end > start ? (position - start) / (end - start) : 0;
  const double eased = 0.5 - 0.5 * std::cos(t * std::numbers::pi);
  const auto mix = [&](uint8_t a, uint8_t b) { return a + (b - a) * eased; };
  return {mix(from.colour.r, to.colour.r), mix(from.colour.g, to.colour.g),
          mix(from.colour.b, to.colour.b)};
}

Palette Palette::evenly_spaced(std::string name, const std::vector<Rgb>& colours) {
  Palette palette{std::move(name), {}};
  for (const Rgb colour : colours) palette.stops.push_back({0, colour});
  space_stops_evenly(palette);
  return palette;
}

// Palettes that are safe for colour-blind viewers vary in lightness and along blue to yellow, never
// along red to green alone.
const std::vector<BuiltInPalette>& built_in_palettes() {
  static const std::vector<BuiltInPalette> palettes{
      built_in("harbour", true, {0x071330, 0x14478c, 0x5cb0dc, 0xf4f7ee, 0xf6b73c, 0x8a3a12}),
      built_in("ember", false, {0x14040c, 0x6e1020, 0xe0481c, 0xffc24a, 0xfff6dc, 0x7c4a58}),
      built_in("glacier", true, {0x06121f, 0x1b4965, 0x62a8c8, 0xf2fbff, 0x7f93b8}),
      built_in("orchid", false, {0x160a2c, 0x5a2a8c, 0xd05aa8, 0xffd9d0, 0x58b8c0, 0x1c4868}),
      built_in("moss", false, {0x0b1a10, 0x2c5c2c, 0x94b448, 0xf6f0c0, 0xb07a3c, 0x48281c}),
      built_in("brass", true, {0x120d08, 0x5c4018, 0xc89c3c, 0xfff2c8, 0x7c7468}),
      built_in("lagoon", false, {0x03222c, 0x087c80, 0x70dcc0, 0xfff8e0, 0xf8846c, 0x70284c}),
      built_in("dusk", true, {0x100c30, 0x40388c, 0x9c7cc8, 0xffe0b0, 0xe89038, 0x583040}),
      built_in("ink", true, {0x0a0a0c, 0xf6f4ee}),
      built_in("sulphur", true, {0x041c48, 0x485c7c, 0xa8a478, 0xfcec50, 0x787060}),
      built_in("carnival", false, {0x28106c, 0x1c80e8, 0x30d898, 0xf8e840, 0xf86c24, 0xc8187c}),
      built_in("porcelain", true, {0xf8f6f0, 0xa8c0e0, 0x2c4ca0, 0x0c1440, 0xb8a070}),
  };
  return palettes;
}

const Palette* find_palette(std::string_view name) {
  for (const BuiltInPalette& entry : built_in_palettes()) {
    if (entry.palette.name == lower_case(name)) return &entry.palette;
  }
  return nullptr;
}

// Lightness rises and falls once while the hue drifts, which is what makes relief readable.
Palette random_palette(uint32_t seed) {
  std::mt19937 random(seed);
  const auto uniform = [&] { return static_cast<double>(random()) / 4294967296.0; };
  constexpr int count = 6;
  constexpr double turn = 2 * std::numbers::pi;
  double hue = turn * uniform();
  const double drift = (uniform() < 0.5 ? -1 : 1) * (0.4 + 0.7 * uniform());
  std::vector<Rgb> colours;
  for (int i = 0; i < count; ++i, hue += drift) {
    const double lightness = 0.52 - 0.44 * std::cos(turn * i / count);
    const double chroma = (0.6 + 0.4 * uniform()) * std::min(lightness, 1 - lightness);
    const auto channel = [&](double phase) {
      return to_byte(255 * (lightness + chroma * std::cos(hue - phase)));
    };
    colours.push_back({channel(0), channel(turn / 3), channel(2 * turn / 3)});
  }
  return Palette::evenly_spaced("random", colours);
}

size_t add_stop(Palette& palette, float position) {
  return insert(palette, position, palette.at(position));
}

size_t move_stop(Palette& palette, size_t index, float position) {
  const Rgb colour = palette.stops[index].colour;
  palette.stops.erase(palette.stops.begin() + static_cast<ptrdiff_t>(index));
  return insert(palette, position, colour);
}

size_t remove_stop(Palette& palette, size_t index) {
  if (palette.stops.size() > 1) {
    palette.stops.erase(palette.stops.begin() + static_cast<ptrdiff_t>(index));
  }
  return std::min(index, palette.stops.size() - 1);
}

void reverse_stops(Palette& palette) {
  for (ColourStop& stop : palette.stops) {
    stop.position = 1 - stop.position < 1 ? 1 - stop.position : 0;
  }
  std::ranges::sort(palette.stops, {}, &ColourStop::position);
}

void space_stops_evenly(Palette& palette) {
  for (size_t i = 0; i < palette.stops.size(); ++i) {
    palette.stops[i].position = static_cast<float>(i) / static_cast<float>(palette.stops.size());
  }
}

}  // namespace mscope
