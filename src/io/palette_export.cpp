// Writes palettes for other programs.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "io/location.h"
#include "io/text.h"

namespace mscope {

namespace {

std::string sampled_text(const Palette& palette, int count, const auto& text_of) {
  std::string text;
  for (int i = 0; i < count; ++i) text += text_of(i, palette.at(static_cast<double>(i) / count));
  return text;
}

/// GIMP's sine blend is a Palette's own, so only the segment that wraps round is approximate.
std::string gimp_segments(const Palette& palette) {
  std::vector<ColourStop> stops = palette.stops;
  if (stops.front().position > 0) stops.insert(stops.begin(), {0, palette.at(0)});
  stops.push_back({1, stops.front().colour});
  const auto shade = [](Rgb colour) {
    return fmt::format("{:.6f} {:.6f} {:.6f} 1", colour.r / 255.0, colour.g / 255.0,
                       colour.b / 255.0);
  };
  std::string text = fmt::format("{}\n", stops.size() - 1);
  for (size_t i = 0; i + 1 < stops.size(); ++i) {
    const float left = stops[i].position;
    const float right = stops[i + 1].position;
    text += fmt::format("{:.6f} {:.6f} {:.6f} {} {} 2 0\n", left, (left + right) / 2, right,
                        shade(stops[i].colour), shade(stops[i + 1].colour));
  }
  return text;
}

}  // namespace

std::vector<std::string> palette_endings() { return {".ggr", ".ugr", ".map", ".gpl", ".kfp"}; }

void save_palette(const std::filesystem::path& path, const Palette& palette) {
  // These characters have a meaning of their own in one of the formats.
  std::string name = palette.name.empty() ? "palette" : palette.name;
  std::ranges::replace_if(
      name,
      [](uint8_t letter) {
        return letter < ' ' || std::string_view("{};\"\\=").find(letter) != std::string_view::npos;
      },
      '_');
  const auto rgb_line = [](int, Rgb c) { return fmt::format("{} {} {}\n", c.r, c.g, c.b); };
  const std::string ending = extension_of(path);
  std::string text;
  if (ending == ".ggr") {
    text = fmt::format("GIMP Gradient\nName: {}\n{}", name, gimp_segments(palette));
  } else if (ending == ".gpl") {
    text = fmt::format("GIMP Palette\nName: {}\n{}", name, sampled_text(palette, 256, rgb_line));
  } else if (ending == ".map") {
    text = sampled_text(palette, 256, rgb_line);
  } else if (ending == ".kfp") {
    text = fmt::format("Colors: {}\r\n", sampled_text(palette, 1024, [](int, Rgb c) {
                         return fmt::format("{},{},{},", c.b, c.g, c.r);
                       }));
  } else if (ending == ".ugr") {
    std::ranges::replace(name, ' ', '_');
    text = fmt::format("{0} {{\ngradient:\n  title=\"{0}\" smooth=no\n{1}}}\n", name,
                       sampled_text(palette, 400, [](int i, Rgb c) {
                         return fmt::format("  index={} color={}\n", i, c.r | c.g << 8 | c.b << 16);
                       }));
  } else {
    throw InputError(fmt::format("{}: a palette's name must end in one of {}", path.string(),
                                 fmt::join(palette_endings(), ", ")));
  }
  write_file_atomically(path, text, true);
}

}  // namespace mscope
