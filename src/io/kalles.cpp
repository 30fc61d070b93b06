// Kalles Fraktaler's .kfr and .kfp files.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "colour/shading.h"
#include "io/formats.h"
#include "io/text.h"

namespace mscope {

namespace {

constexpr int table_entries = 1024;

bool is_main_key(std::string_view key) {
  constexpr std::array<std::string_view, 9> keys{"re",          "im",          "zoom",
                                                 "iterations",  "colors",      "power",
                                                 "fractaltype", "rotateangle", "imagpointsup"};
  return key.size() < 20 && std::ranges::find(keys, lower_case(key)) != keys.end();
}

void refuse_kfr_features_we_lack(const Fields& fields) {
  const auto refuse = [&](std::string_view key, const std::string& what) {
    throw fields.refusal(key, fmt::format("asks for {}, which Mandelscope does not draw", what));
  };
  for (const char* key : {"SeedR", "SeedI"}) {
    if (fields.number(key).value_or(0) != 0) refuse(key, "a formula with a seed other than 0");
  }
  if (fields.flag("ExponentialMap")) refuse("ExponentialMap", "an exponential map");
}

std::vector<Rgb> read_colours(const Fields& fields, std::string_view key) {
  const std::string text = fields.text(key).value_or("");
  const std::string what = fields.describe(key);
  const auto numbers = split(text, ", \t");
  if (numbers.size() % 3 != 0 || numbers.size() > 3 * max_palette_colours) {
    throw fields.refusal(key,
                         fmt::format("has {} numbers; it needs three for each of up to {} colours",
                                     numbers.size(), max_palette_colours));
  }
  const auto byte = [&](size_t i) {
    return static_cast<uint8_t>(parse_integer(numbers[i], what, 0, 255));
  };
  std::vector<Rgb> colours;
  for (size_t i = 0; i < numbers.size(); i += 3)
    colours.push_back({byte(i + 2), byte(i + 1), byte(i)});
  return colours;
}

std::string kfr_colour(Rgb colour) {
  return fmt::format("{},{},{},", colour.b, colour.g, colour.r);
}

/// ImagPointsUp mirrors the finished offset, which reverses the file's angles. This converts an
/// angle in either direction, and never gives -0.
double kfr_angle(const View& view, double degrees) {
  return view.reflected ? degrees : 0 - degrees;
}

void read_view(const Fields& fields, LoadedLocation& loaded) {
  View& view = loaded.location.view;
  view.re = fields.decimal("Re").value_or(Decimal());
  view.im = fields.decimal("Im").value_or(Decimal());
  view.radius = radius_from_zoom(fields, "Zoom");
  view.iterations = fields.integer("Iterations", 1, max_iterations);
  view.reflected = !fields.flag("ImagPointsUp");
  view.rotation = kfr_angle(view, fields.number("RotateAngle").value_or(0));
  view.stretch = stretch_of_octaves(fields.number("StretchAmount").value_or(0),
                                    kfr_angle(view, fields.number("StretchAngle").value_or(0)));
  view.formula = read_kalles_formula(fields);

  for (const char* key : {"Re", "Im", "Zoom"}) {
    if (!fields.has(key)) {
      loaded.notes.push_back(fields.describe(key) + " is missing, so its default was used");
    }
  }
  if (fields.number("Rotate").value_or(0) != 0 && !fields.has("RotateAngle")) {
    loaded.notes.push_back(fields.describe("Rotate") +
                           " is an old key, ignored here as in Kalles Fraktaler 2.15");
  }
  if (fields.number("Ratio").value_or(360) != 360 && !fields.has("StretchAmount")) {
    loaded.notes.push_back(fields.describe("Ratio") +
                           " is an old key, ignored here as in Kalles Fraktaler 2.15");
  }
}

/// How far round the palette one unit of a mapping goes, at density 1.
double turns_per_unit(Mapping mapping) {
  const auto weights = Shading::of({.mapping = mapping}, {}).parameters;
  return mapping == Mapping::smooth ? weights.smooth_weight : weights.log_weight;
}

/// The file's palette entry is f(count) / IterDiv + ColorOffset. A locked fit gives the same when f
/// is the count itself or its logarithm; for any other, this returns false.
bool read_mapping(const Fields& fields, Colouring& colouring) {
  const int64_t method = fields.integer("ColorMethod", 0, 1000).value_or(0);
  if (method != 0 && method != 3) return false;
  const double divisor = fields.number("IterDiv", 0, 1e15).value_or(1);
  const double units_per_turn = table_entries * std::max(divisor == 0 ? 1 : divisor, 1e-8);
  const double offset = fields.number("ColorOffset").value_or(0) / table_entries;
  colouring.offset = static_cast<float>(offset - std::floor(offset));
  if (method == 0) {
    colouring.mapping = Mapping::smooth;
    colouring.locked_fit = Fit{0, units_per_turn * turns_per_unit(Mapping::smooth)};
  } else {
    colouring.locked_fit = Fit{1, 1};
    const double density = std::numbers::ln2 / (units_per_turn * turns_per_unit(Mapping::log));
    colouring.density = static_cast<float>(std::max(density, 2e-6));
  }
  return true;
}

void read_colouring(const Fields& fields, LoadedLocation& loaded) {
  const std::vector<Rgb> colours = read_colours(fields, "Colors");
  if (colours.empty()) return;
  Colouring& colouring = loaded.location.colouring;
  loaded.has_colouring = true;
  colouring.palette = Palette::evenly_spaced("Kalles Fraktaler", colours);
  if (const auto interior = read_colours(fields, "InteriorColor"); !interior.empty()) {
    colouring.interior = interior.front();
  }

  std::vector<std::string> lacking;
  if (!read_mapping(fields, colouring)) {
    lacking.push_back(fmt::format("ColorMethod {} (the palette is fitted to the view instead)",
                                  fields.text("ColorMethod").value_or("")));
  }
  if (fields.flag("Slopes")) colouring.lighting = 0.5F;
  for (const char* key :
       {"Slopes", "MultiColor", "Flat", "TextureEnabled", "UseOpenGL", "ColorPhaseStrength"}) {
    if (fields.number(key).value_or(0) != 0) lacking.emplace_back(key);
  }
  if (fields.number("Smooth") == 0) lacking.emplace_back("Smooth 0");
  if (!lacking.empty()) {
    loaded.notes.push_back(fmt::format("{}: the colours differ from Kalles Fraktaler's in {}",
                                       fields.source(), fmt::join(lacking, ", ")));
  }
}

/// The inverse of read_mapping(). Empty unless the palette is locked to the count itself.
std::string mapping_text(const Colouring& colouring) {
  const auto& fit = colouring.locked_fit;
  if (!fit || colouring.mapping != Mapping::smooth) return "";
  const double turns_per_count = colouring.density * turns_per_unit(Mapping::smooth) / fit->spread;
  const double offset = colouring.offset - turns_per_count * fit->low;
  return fmt::format("ColorMethod: 0\r\nIterDiv: {:.7g}\r\nColorOffset: {}\r\n",
                     1 / (turns_per_count * table_entries),
                     std::lround((offset - std::floor(offset)) * table_entries) % table_entries);
}

/// The file's colours are evenly spaced, so uneven stops are sampled.
std::string palette_text(const Palette& palette) {
  std::vector<Rgb> colours;
  colours.reserve(palette.stops.size());
  for (const ColourStop& stop : palette.stops) colours.push_back(stop.colour);
  const bool even = palette == Palette::evenly_spaced(palette.name, colours);
  const size_t count = even ? std::min<size_t>(colours.size(), table_entries) : table_entries;
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    text += kfr_colour(palette.at(static_cast<double>(i) / static_cast<double>(count)));
  }
  return text;
}

}  // namespace

bool is_kalles_text(std::string_view plain_text) {
  return std::ranges::any_of(lines_of(plain_text), [](const Line& line) {
    const size_t colon = line.text.find(':');
    return colon != std::string_view::npos && is_main_key(trimmed(line.text.substr(0, colon)));
  });
}

Fields kalles_fields(std::string_view plain_text, std::string_view source) {
  Fields fields(source);
  for (const auto& [number, text] : lines_of(plain_text)) {
    const size_t colon = text.find(':');
    if (colon != std::string_view::npos) {
      fields.add(trimmed(text.substr(0, colon)), trimmed(text.substr(colon + 1)), number);
    } else if (text.find_first_not_of("0123456789+-.,eE") == std::string_view::npos &&
               text.find_first_of("0123456789") != std::string_view::npos) {
      // Such a line may be the rest of a coordinate that a mail program wrapped, so it is refused.
      throw InputError(fmt::format("{}: {} has no key; if a long line was wrapped, join it again",
                                   place_of(source, number), in_quotes(text)));
    } else if (is_main_key(text.substr(0, text.find_first_of(" \t=;,")))) {
      throw InputError(fmt::format("{}: {} needs a colon after its key", place_of(source, number),
                                   in_quotes(text)));
    }
  }
  return fields;
}

LoadedLocation read_kalles(const Fields& fields) {
  refuse_kfr_features_we_lack(fields);
  LoadedLocation loaded;
  read_view(fields, loaded);
  read_colouring(fields, loaded);
  return loaded;
}

Palette read_kalles_palette(const Fields& fields, std::string name) {
  const std::vector<Rgb> colours = read_colours(fields, "Colors");
  if (colours.empty()) throw fields.refusal("Colors", "is missing or empty");
  return Palette::evenly_spaced(std::move(name), colours);
}

LocationText write_kalles(const Location& location) {
  const View& view = location.view;
  LocationText file = write_kalles_formula(view.formula);
  const int64_t limit = foreign_limit(view, "Kalles Fraktaler", file.notes);
  file.text = fmt::format(
      "Re: {}\r\nIm: {}\r\nZoom: {}\r\nIterations: {}\r\nRotateAngle: {}\r\nImagPointsUp: {:d}\r\n"
      "StretchAngle: {}\r\nStretchAmount: {}\r\n"
      "{}Smooth: 1\r\nColors: {}\r\nInteriorColor: {}\r\n",
      view.re.text(), view.im.text(), zoom_of(view).text(), limit, kfr_angle(view, view.rotation),
      !view.reflected, kfr_angle(view, view.stretch.angle), std::log2(view.stretch.factor),
      file.text, palette_text(location.colouring.palette), kfr_colour(location.colouring.interior));
  if (!view.reflected && (view.rotation != 0 || view.stretch.factor != 1)) {
    file.notes.emplace_back(
        "Fraktaler 3 reverses the angles of this .kfr file, so give that program a .f3.toml file");
  }
  const std::string mapping = mapping_text(location.colouring);
  file.text += mapping;
  if (mapping.empty() || location.colouring.edges > 0 || location.colouring.lighting > 0) {
    file.notes.emplace_back("the .kfr file keeps the palette, but not how it is fitted and shaded");
  }
  return file;
}

}  // namespace mscope
