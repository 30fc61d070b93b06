// Palettes that are lists of colours: Fractint's .map and `colors=`, and GIMP's .gpl.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "io/palettes/palettes.h"

namespace mscope {

namespace {

uint8_t from_six_bits(size_t level) { return static_cast<uint8_t>(level << 2 | level >> 4); }

bool is_heading(std::string_view line) {
  const std::string lower = lower_case(line);
  return lower.starts_with("gimp palette") || lower.starts_with("name:") ||
         lower.starts_with("columns:") || lower.starts_with("channels:");
}

/// Three letters of six bits each, or "#rrggbb".
std::optional<Rgb> take_fractint_colour(std::string_view& text) {
  constexpr std::string_view letters =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_`abcdefghijklmnopqrstuvwxyz";
  const bool hex = text.starts_with('#');
  if (text.size() < (hex ? 7 : 3)) return std::nullopt;
  uint8_t parts[3]{};
  for (size_t i = 0; i < 3; ++i) {
    if (hex) {
      const char* digits = text.data() + 1 + 2 * i;
      if (std::from_chars(digits, digits + 2, parts[i], 16).ptr != digits + 2) return std::nullopt;
    } else {
      const size_t value = letters.find(text[i]);
      if (value == std::string_view::npos) return std::nullopt;
      parts[i] = from_six_bits(value);
    }
  }
  text.remove_prefix(hex ? 7 : 3);
  return Rgb{parts[0], parts[1], parts[2]};
}

}  // namespace

std::vector<Rgb> vga_colours() {
  std::vector<Rgb> colours;
  const auto add = [&](size_t r, size_t g, size_t b) {
    colours.push_back({from_six_bits(r), from_six_bits(g), from_six_bits(b)});
  };
  for (size_t i = 0; i < 16; ++i) {
    const auto level = [&](size_t bit) { return 42 * (i >> bit & 1) + 21 * (i >> 3); };
    add(level(2), i == 6 ? 21 : level(1), level(0));  // Dark yellow is brown.
  }
  for (const size_t grey : {0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63})
    add(grey, grey, grey);
  // Nine rings of 24 hues follow, each made of five levels.
  constexpr size_t rings[][5]{{0, 16, 31, 47, 63}, {31, 39, 47, 55, 63}, {45, 49, 54, 58, 63},
                              {0, 7, 14, 21, 28},  {14, 17, 21, 24, 28}, {20, 22, 24, 26, 28},
                              {0, 4, 8, 12, 16},   {8, 10, 12, 14, 16},  {11, 12, 13, 15, 16}};
  for (const auto& levels : rings) {
    const auto red_at = [&](int hue) {
      return levels[std::clamp(8 - std::abs(hue % 24 - 8), 0, 4)];
    };
    for (int hue = 0; hue < 24; ++hue) add(red_at(hue), red_at(hue + 16), red_at(hue + 8));
  }
  colours.resize(fractint_colours);
  return colours;
}

std::vector<Rgb> read_fractint_colours(std::string_view text) {
  std::vector<Rgb> colours;
  while (!text.empty()) {
    // "<n>" stands for n colours that blend those on either side.
    uint8_t between = 0;
    if (text.starts_with('<')) {
      const char* end = std::from_chars(text.data() + 1, text.data() + text.size(), between).ptr;
      text.remove_prefix(end - text.data());
      if (colours.empty() || !text.starts_with('>')) return {};
      text.remove_prefix(1);
    }
    const std::optional<Rgb> to = take_fractint_colour(text);
    if (!to || colours.size() + between >= fractint_colours) return {};
    const Rgb from = colours.empty() ? *to : colours.back();
    for (int i = 1; i <= between + 1; ++i) colours.push_back(mixed(from, *to, i / (between + 1.0)));
  }
  if (!colours.empty()) colours.resize(fractint_colours, unset_fractint_colour);
  return colours;
}

bool is_gpl(const TextFile& file) { return trimmed(file.lower).starts_with("gimp palette"); }

std::vector<FileEntry> read_colour_list(const TextFile& file) {
  std::vector<Rgb> colours;
  std::string clamped;
  for (const auto& [number, line] : lines_of(file.text)) {
    if (line.front() == '#' || line.front() == ';' || is_heading(line)) continue;
    const std::string place = place_of(file.source, number);
    const auto words = split(line, " \t,;#");
    const auto is_number = [&](size_t i) {
      return std::isdigit(static_cast<uint8_t>(words[i].back())) != 0;
    };
    if (words.size() < 3 || !is_number(0) ||
        (colours.size() == fractint_colours && !(is_number(1) && is_number(2)))) {
      // Fractint reads 256 lines, so authors put their remarks after those.
      if (colours.size() >= fractint_colours && file.ending == ".map") break;
      throw InputError(fmt::format("{}: {} is not a colour: red, green and blue, from 0 to 255",
                                   place, in_quotes(line)));
    }
    if (colours.size() == max_palette_colours) {
      throw InputError(fmt::format("{}: a palette may have {} colours", place, colours.size()));
    }
    const auto byte = [&](size_t i, const char* name) {
      const int64_t value = parse_integer(words[i], place + name, -99999, 99999);
      const int64_t kept = std::clamp<int64_t>(value, 0, 255);
      if (kept != value && clamped.empty()) {
        clamped = fmt::format("{}{} {} is not from 0 to 255, so {} was used, as for any others",
                              place, name, value, kept);
      }
      return static_cast<uint8_t>(kept);
    };
    colours.push_back({byte(0, ": red"), byte(1, ": green"), byte(2, ": blue")});
  }
  if (colours.empty()) throw InputError(fmt::format("{} holds no colours", file.source));
  FileEntry entry = palette_entry(Palette::evenly_spaced(palette_name_of(file), colours));
  if (!clamped.empty()) entry.loaded.notes.push_back(clamped);
  return {entry};
}

std::string write_map(const Palette& palette) {
  return sampled_text(palette, fractint_colours,
                      [](Rgb c) { return fmt::format("{} {} {}\n", c.r, c.g, c.b); });
}

std::string write_gpl(const Palette& palette) {
  return fmt::format("GIMP Palette\nName: {}\n{}", palette.name, write_map(palette));
}

}  // namespace mscope
