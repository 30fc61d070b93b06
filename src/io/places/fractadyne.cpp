// Fractadyne's .fdn files, whose `key=value` lines are also inside its pictures.

#include <fmt/format.h>

#include <algorithm>

#include "io/places/other_programs.h"

namespace mscope {

namespace {

/// Until 0.2.21, zoom 1 showed a height of 3. Since then it shows 4, as here.
bool has_old_zoom(const Fields& fields) {
  const std::string text = fields.text("version").value_or("");
  std::vector<int64_t> version;
  for (const std::string_view part : split(text, ".- ")) {
    if (part.size() > 6 || part.find_first_not_of("0123456789") != std::string_view::npos) break;
    version.push_back(std::stoi(std::string(part)));
  }
  return version.size() >= 3 && version < std::vector<int64_t>{0, 2, 21};
}

Decimal read_fractadyne_radius(const Fields& fields, std::vector<std::string>& notes) {
  if (fields.has("zoom") && lower_case(*fields.text("zoom")) != "inf") {
    const Decimal radius = radius_from_zoom(fields, "zoom");
    return Decimal::from(radius.approximate() * (has_old_zoom(fields) ? 0.75 : 1), 12);
  }
  const std::optional<double> octaves = fields.number("upp_log2", -3e6, 100);
  if (!octaves && !fields.has("upp")) throw fields.refusal("zoom", "is missing");
  notes.push_back(fields.source() +
                  " gives only the size of a pixel, so a picture 1080 pixels high was assumed");
  const FloatExp pixel = octaves ? FloatExp::exp2(*octaves) : fields.decimal("upp")->approximate();
  return Decimal::from(pixel * 540.0, 12);
}

}  // namespace

bool is_fractadyne(const TextFile& file) {
  return std::ranges::any_of(lines_of(file.lower), [](const Line& line) {
    const std::vector<std::string_view> words = split(line.text.substr(0, 40), " \t=");
    return words.size() == 2 &&
           ((words[0] == "app" && words[1] == "fractadyne") || words[0] == "upp_log2");
  });
}

std::vector<FileEntry> read_fractadyne(const TextFile& file) {
  Fields fields(file.source);
  fields.add_lines(file.text, '=');
  const auto required = [&](const char* key, const char* old_key) {
    return *(fields.has(key) || !fields.has(old_key) ? fields.require(key).decimal(key)
                                                     : fields.decimal(old_key));
  };
  const std::string name = fields.text("fractal").value_or("Mandelbrot");
  const std::optional<Formula> formula = formula_called(name);
  if (!formula) {
    throw fields.refusal("fractal",
                         fmt::format("is {}, which Mandelscope does not draw", in_quotes(name)));
  }
  LoadedLocation loaded;
  View& view = loaded.location.view;
  view.formula = *formula;
  view.re = required("center_re", "center_x");
  view.im = required("center_im", "center_y");
  view.radius = read_fractadyne_radius(fields, loaded.notes);
  if (!fields.flag("auto_iter")) view.iterations = fields.integer("max_iter", 1, max_iterations);
  if (fields.flag("julia"))
    view.julia = {required("julia_c_re", "julia_c_x"), required("julia_c_im", "julia_c_y")};
  return {{.loaded = loaded}};
}

}  // namespace mscope
