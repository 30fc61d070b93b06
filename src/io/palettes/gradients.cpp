// Ultra Fractal's .ugr and GIMP's .ggr gradients. Both blend in ways that a Palette does not, so
// they are sampled.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <numbers>

#include "io/palettes/palettes.h"

namespace mscope {

namespace {

using Shade = std::array<double, 3>;  // Red, green and blue from 0 to 1, or hue, saturation, value.

Rgb rounded_colour(const Shade& shade) {
  const auto byte = [](double part) {
    return static_cast<uint8_t>(std::lround(255 * std::clamp(part, 0.0, 1.0)));
  };
  return {byte(shade[0]), byte(shade[1]), byte(shade[2])};
}

Shade mixed(const Shade& a, const Shade& b, double share) {
  return {std::lerp(a[0], b[0], share), std::lerp(a[1], b[1], share), std::lerp(a[2], b[2], share)};
}

constexpr int ugr_positions = 400;

bool is_not_comment(const BracedBlock& block) { return lower_case(block.name) != "comment"; }

FileEntry read_ugr_gradient(const BracedBlock& block) {
  if (!block.closed) throw InputError("it has no closing }, so it may be cut short");
  const std::string body = lower_case(block.body);
  std::map<int64_t, Shade> nodes;
  std::optional<int64_t> index;
  bool smooth = false;
  for (const std::string_view word : split(body, " \t\n")) {
    if (word == "opacity:" || word == "alpha:") break;
    const std::string_view value = word.substr(word.find('=') + 1);
    smooth |= word == "smooth=yes";
    if (word.starts_with("index="))
      index = parse_integer(value, "the index", -1'000'000, 1'000'000);
    if (!word.starts_with("color=")) continue;
    if (!index) throw InputError("it has a color with no index");
    const int64_t bgr = parse_integer(value, "the color", INT32_MIN, UINT32_MAX);
    nodes[(*index % ugr_positions + ugr_positions) % ugr_positions] = {
        (bgr & 255) / 255.0, (bgr >> 8 & 255) / 255.0, (bgr >> 16 & 255) / 255.0};
    index.reset();
  }
  if (nodes.empty()) throw InputError("it has no colours");

  Palette palette{block.name};
  for (int at = 0; at < ugr_positions; ++at) {
    // A smooth gradient eases between its nodes much as a Palette does, so the nodes are enough.
    if (smooth && !nodes.contains(at)) continue;
    const auto after = nodes.upper_bound(at);
    const auto& [from, first] = *std::prev(after == nodes.begin() ? nodes.end() : after);
    const auto& [to, second] = after == nodes.end() ? *nodes.begin() : *after;
    const auto length = static_cast<double>((to - from + ugr_positions - 1) % ugr_positions + 1);
    const double share = static_cast<double>((at - from + ugr_positions) % ugr_positions) / length;
    palette.stops.push_back(
        {static_cast<float>(at) / ugr_positions, rounded_colour(mixed(first, second, share))});
  }
  return palette_entry(palette);
}

Shade to_hsv(const Shade& rgb) {
  const auto [low, high] = std::ranges::minmax(rgb);
  if (high == low) return {0, 0, high};
  const int top = high == rgb[0] ? 0 : high == rgb[1] ? 1 : 2;
  const double hue = (2 * top + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / (high - low)) / 6;
  return {hue - std::floor(hue), (high - low) / high, high};
}

Shade from_hsv(const Shade& hsv) {
  const auto part = [&](double shift) {
    const double sector = std::fmod(shift + 6 * (hsv[0] + 1), 6);
    return hsv[2] * (1 - hsv[1] * std::clamp(std::min(sector, 4 - sector), 0.0, 1.0));
  };
  return {part(5), part(3), part(1)};
}

struct GimpSegment {
  enum Curve { linear, curved, sine, sphere_increasing, sphere_decreasing, step };
  enum Space { rgb, hue_anticlockwise, hue_clockwise };

  double share_at(double position) const {
    const double width = std::max(right - left, 1e-10);
    const double t = std::clamp((position - left) / width, 0.0, 1.0);
    const double half = std::clamp((middle - left) / width, 1e-10, 1 - 1e-10);
    const double even = t <= half ? 0.5 * t / half : 0.5 + 0.5 * (t - half) / (1 - half);
    if (curve == curved) return std::pow(t, std::log(0.5) / std::log(half));
    if (curve == sine) return (1 - std::cos(std::numbers::pi * even)) / 2;
    if (curve == sphere_increasing) return std::sqrt(1 - (even - 1) * (even - 1));
    if (curve == sphere_decreasing) return 1 - std::sqrt(1 - even * even);
    if (curve == step) return t >= half ? 1 : 0;
    return even;
  }

  Shade at(double position) const {
    if (space == rgb) return mixed(first, last, share_at(position));
    const Shade from = to_hsv(first);
    Shade to = to_hsv(last);
    if (space == hue_anticlockwise && to[0] <= from[0]) to[0] += 1;
    if (space == hue_clockwise && to[0] >= from[0]) to[0] -= 1;
    return from_hsv(mixed(from, to, share_at(position)));
  }

  double left = 0, middle = 0, right = 0;
  Shade first{}, last{};
  int64_t curve = linear;
  int64_t space = rgb;
};

GimpSegment read_gimp_segment(std::string_view line, const std::string& place) {
  const std::vector<std::string_view> words = split(line, " \t");
  if (words.size() < 11) {
    throw InputError(
        fmt::format("{}: a segment needs 13 numbers, and this has {}", place, words.size()));
  }
  const auto number = [&](size_t i) { return parse_number(words[i], place + ":", -10, 10); };
  const auto shade = [&](size_t i) {
    const auto part = [&](size_t k) { return std::clamp(number(i + k), 0.0, 1.0); };
    return Shade{part(0), part(1), part(2)};
  };
  const auto kind = [&](size_t i, int most) {
    return i < words.size() ? parse_integer(words[i], place + ": the blend", 0, most) : 0;
  };
  return {number(0), number(1), number(2), shade(3), shade(7), kind(11, 5), kind(12, 2)};
}

}  // namespace

bool is_ugr(const TextFile& file) {
  return std::ranges::any_of(file.blocks, [](const BracedBlock& block) {
    return is_not_comment(block) && lower_case(trimmed(block.body).substr(0, 9)) == "gradient:";
  });
}

std::vector<FileEntry> read_ugr(const TextFile& file) {
  return entries_of_blocks(file.blocks, is_not_comment, read_ugr_gradient);
}

std::string write_ugr(const Palette& palette) {
  int index = 0;
  const std::string nodes = sampled_text(palette, ugr_positions, [&](Rgb c) {
    return fmt::format("  index={} color={}\n", index++, c.r | c.g << 8 | c.b << 16);
  });
  return fmt::format("{0} {{\ngradient:\n  title=\"{0}\" smooth=no\n{1}}}\n",
                     without_marks(palette.name, " "), nodes);
}

bool is_ggr(const TextFile& file) { return trimmed(file.lower).starts_with("gimp gradient"); }

std::vector<FileEntry> read_ggr(const TextFile& file) {
  const std::string& source = file.source;
  if (!is_ggr(file)) throw InputError(source + " does not start with \"GIMP Gradient\"");
  const std::vector<Line> lines = lines_of(file.text);
  auto line = lines.begin() + 1;
  std::string name = palette_name_of(file);
  if (line != lines.end() && lower_case(line->text).starts_with("name:")) {
    if (line->text.size() > 5) name = trimmed(start_of(line->text.substr(5), 100));
    ++line;
  }
  if (line == lines.end()) throw InputError(fmt::format("{} holds no colours", source));
  const int64_t count = parse_integer(
      line->text, place_of(source, line->number) + ": the number of segments", 1, 1'000'000);
  if (lines.end() - line - 1 < count) {
    throw InputError(fmt::format("{} is cut short: it has {} of its {} segments", source,
                                 lines.end() - line - 1, count));
  }
  std::vector<GimpSegment> segments;
  while (std::ssize(segments) < count) {
    ++line;
    segments.push_back(read_gimp_segment(line->text, place_of(source, line->number)));
  }
  constexpr int samples = 256;
  std::vector<Rgb> colours;
  auto segment = segments.begin();
  for (int i = 0; i < samples; ++i) {
    const double position = static_cast<double>(i) / samples;
    while (segment + 1 != segments.end() && segment->right <= position) ++segment;
    colours.push_back(rounded_colour(segment->at(position)));
  }
  return {palette_entry(Palette::evenly_spaced(name, colours))};
}

// GIMP's sine blend is a Palette's own, so only the segment that wraps round is approximate.
std::string write_ggr(const Palette& palette) {
  std::vector<ColourStop> stops = palette.stops;
  if (stops.front().position > 0) stops.insert(stops.begin(), {0, palette.at(0)});
  stops.push_back({1, stops.front().colour});
  const auto shade = [](Rgb colour) {
    return fmt::format("{:.6f} {:.6f} {:.6f} 1", colour.r / 255.0, colour.g / 255.0,
                       colour.b / 255.0);
  };
  std::string text = fmt::format("GIMP Gradient\nName: {}\n{}\n", palette.name, stops.size() - 1);
  for (size_t i = 0; i + 1 < stops.size(); ++i) {
    const float left = stops[i].position;
    const float right = stops[i + 1].position;
    text += fmt::format("{:.6f} {:.6f} {:.6f} {} {} 2 0\n", left, (left + right) / 2, right,
                        shade(stops[i].colour), shade(stops[i + 1].colour));
  }
  return text;
}

}  // namespace mscope
