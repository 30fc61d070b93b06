// rust-fractal's .toml files, which hold a location, a palette or both.

#include <fmt/format.h>

#include "io/palettes/palettes.h"
#include "io/places/other_programs.h"

namespace mscope {

namespace {

std::vector<Rgb> read_rust_palette(const Fields& fields) {
  std::vector<Rgb> colours;
  const auto key = [&](size_t part) {
    return fmt::format("palette.{}", 3 * colours.size() + part);
  };
  const auto byte = [&](size_t part) {
    return static_cast<uint8_t>(fields.integer(key(part), 0, 255).value());
  };
  while (fields.has(key(2)) && colours.size() < max_palette_colours)
    colours.push_back({byte(0), byte(1), byte(2)});
  if (colours.size() > 1 && colours.front() == colours.back()) colours.pop_back();
  return colours;
}

}  // namespace

bool is_rust_fractal(const TextFile& file) {
  if (!file.toml) return false;
  // "real = ..." is also how people write a place, with Im upward, but then with no quotes.
  return file.toml->has("palette.2") ||
         (file.toml->has("real") && file.toml->has("imag") &&
          (file.ending == ".toml" || file.contains("\"") || file.toml->has("palette")));
}

std::vector<FileEntry> read_rust_fractal(const TextFile& file) {
  const Fields& fields = file.valid_toml();
  FileEntry entry;
  if (const std::vector<Rgb> colours = read_rust_palette(fields); !colours.empty())
    entry = palette_entry(Palette::evenly_spaced(palette_name_of(file), colours));
  entry.has_view = fields.has("real") && fields.has("imag");
  if (!entry.has_view) return {entry};

  View& view = entry.loaded.location.view;
  view.re = fields.decimal("real").value();
  view.im = fields.decimal("imag").value();
  view.radius = radius_from_zoom(fields, "zoom");
  view.iterations = fields.integer("iterations", 1, max_iterations);
  view.rotation = fields.number("rotate").value_or(0);
  view.reflected = true;  // Im grows downward.
  const std::optional<Formula> formula = formula_called(
      fmt::format("{}{}", fields.text("fractal_type").value_or("mandelbrot"),
                  fields.integer("fractal_power", 2, Phase::max_named_power).value_or(2)));
  if (!formula) throw fields.refusal("fractal_type", "is not a formula that Mandelscope draws");
  view.formula = *formula;
  if (!fields.has("zoom"))
    entry.loaded.notes.push_back(fields.describe("zoom") + " is missing, so its default was used");
  if (file.ending != ".toml") {
    entry.loaded.notes.push_back(file.source +
                                 " was read as rust-fractal's text, in which Im grows downward");
  }
  return {entry};
}

}  // namespace mscope
