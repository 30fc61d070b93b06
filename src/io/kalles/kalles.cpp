#include "io/kalles/kalles.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/places/other_programs.h"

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

Fields kalles_fields(const TextFile& file) {
  Fields fields(file.source);
  fields.add_lines(file.text, ':', [&](const Line& line) {
    if (!is_main_key(line.text.substr(0, line.text.find_first_of(" \t=;,")))) return;
    throw InputError(fmt::format("{}: {} needs a colon after its key",
                                 place_of(file.source, line.number), in_quotes(line.text)));
  });
  return fields;
}

// Re, Im and Zoom alone are how people write a place, with Im upward. In Kalles Fraktaler's files
// it grows downward, so that reading needs the name or one of the program's own keys.
bool is_kfr(const TextFile& file) {
  if (file.ending == ".kfr" || file.in_picture) return is_kalles_text(file.text);
  return file.has_line_starting(
      {"colors:", "iterdiv:", "fractaltype:", "imagpointsup:", "rotateangle:", "colormethod:",
       "smoothmethod:", "power:", "stretchamount:", "usehybridformula:"});
}

std::vector<FileEntry> read_kfr(const TextFile& file) {
  const Fields fields = kalles_fields(file);
  if (!is_kalles_text(file.text)) throw InputError(file.source + " holds no location");
  refuse_kfr_features_we_lack(fields);
  LoadedLocation loaded;
  read_view(fields, loaded);
  read_kalles_colouring(fields, loaded);
  if (file.ending != ".kfr" && !file.in_picture && loaded.location.view.reflected) {
    loaded.notes.push_back(file.source +
                           " was read as Kalles Fraktaler's text, in which Im grows downward");
  }
  return {{.loaded = loaded}};
}

LocationText write_kfr(const Location& location, const std::optional<PictureFormat>&) {
  const View& view = location.view;
  std::vector<std::string> notes;
  const int64_t limit = foreign_limit(view, "Kalles Fraktaler", notes);
  LocationText file = write_kalles_formula(view.formula);
  file.notes.insert(file.notes.end(), notes.begin(), notes.end());
  file.text = fmt::format(
      "Re: {}\r\nIm: {}\r\nZoom: {}\r\nIterations: {}\r\nRotateAngle: {}\r\nImagPointsUp: {:d}\r\n"
      "StretchAngle: {}\r\nStretchAmount: {}\r\n"
      "{}",
      view.re.text(), view.im.text(), zoom_from_radius(view.radius).text(), limit,
      kfr_angle(view, view.rotation), !view.reflected, kfr_angle(view, view.stretch.angle),
      std::log2(view.stretch.factor), file.text);
  if (!view.reflected && (view.rotation != 0 || view.stretch.factor != 1)) {
    file.notes.emplace_back(
        "Fraktaler 3 reverses the angles of this .kfr file, so give that program a .f3.toml file");
  }
  write_kalles_colouring(location, file);
  if (location.colouring.shader) file.notes.emplace_back("a .kfr file does not keep the shader");
  return file;
}

}  // namespace mscope
