// Kalles Fraktaler's .kfr and .kfp files.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/formats.h"
#include "io/text.h"

namespace mscope {

namespace {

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
  read_kalles_colouring(fields, loaded);
  return loaded;
}

LocationText write_kalles(const Location& location) {
  const View& view = location.view;
  LocationText file = write_kalles_formula(view.formula);
  const int64_t limit = foreign_limit(view, "Kalles Fraktaler", file.notes);
  file.text = fmt::format(
      "Re: {}\r\nIm: {}\r\nZoom: {}\r\nIterations: {}\r\nRotateAngle: {}\r\nImagPointsUp: {:d}\r\n"
      "StretchAngle: {}\r\nStretchAmount: {}\r\n"
      "{}",
      view.re.text(), view.im.text(), zoom_of(view).text(), limit, kfr_angle(view, view.rotation),
      !view.reflected, kfr_angle(view, view.stretch.angle), std::log2(view.stretch.factor),
      file.text);
  if (!view.reflected && (view.rotation != 0 || view.stretch.factor != 1)) {
    file.notes.emplace_back(
        "Fraktaler 3 reverses the angles of this .kfr file, so give that program a .f3.toml file");
  }
  write_kalles_colouring(location, file);
  return file;
}

}  // namespace mscope
