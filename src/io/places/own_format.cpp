#include "io/places/own_format.h"

#include <fmt/format.h>

#include "io/migrations.h"
#include "io/options/options.h"
#include "io/palettes/palettes.h"
#include "io/places/shader_text.h"
#include "io/unread_formats.h"

namespace mscope {

namespace {

constexpr const char* format_name = "mandelscope-location";

Palette read_palette(const Fields& fields, const std::string& table, const Palette& usual) {
  const auto name = fields.text(table + "palette");
  if (!fields.has(table + "stops")) {
    if (!name) return usual;
    if (const Palette* palette = find_palette(*name)) return *palette;
    throw fields.refusal(table + "palette",
                         in_quotes(*name) + " is not built in, and has no stops");
  }
  Palette palette{name.value_or("custom")};
  const size_t count =
      fields.require(table + "stops.0").count(table + "stops", max_palette_colours);
  for (size_t i = 0; i < count; ++i) {
    const std::string position = fmt::format("{}stops.{}.0", table, i);
    const std::string colour = fmt::format("{}stops.{}.1", table, i);
    const ColourStop stop{
        static_cast<float>(*fields.require(position).number(position, 0, 1)),
        parse_colour(*fields.require(colour).text(colour), fields.describe(colour))};
    // Stops at one position keep their order, which makes a hard edge.
    palette.stops.insert(
        std::ranges::upper_bound(palette.stops, stop.position, {}, &ColourStop::position), stop);
  }
  return palette;
}

}  // namespace

Colouring read_own_colouring(const Fields& fields, const std::string& table,
                             const Colouring& base) {
  Colouring colouring = read_options(colour_options(), fields, table, base);
  colouring.palette = read_palette(fields, table, base.palette);
  for (size_t i = 0; fields.has(table + "fit") && i <= Fit::bins; ++i) {
    const std::string key = fmt::format("{}fit.share_below.{}", table, i);
    // A sum of floats may end a little above 1.
    colouring.locked_fit->share_below[i] =
        static_cast<float>(*fields.require(key).number(key, 0, 2));
  }
  if (!fields.has(table + "kalles.waves")) return colouring;
  colouring.kalles.waves.resize(fields.count(table + "kalles.waves", KallesColouring::max_waves));
  for (size_t i = 0; KallesWave & wave : colouring.kalles.waves) {
    const std::string key = fmt::format("{}kalles.waves.{}.", table, i++);
    wave = {static_cast<int>(
                fields.integer(key + "0", -1'000'000'000, 1'000'000'000).value_or(wave.period)),
            static_cast<int>(fields.integer(key + "1", 0, 2).value_or(wave.channel))};
  }
  return colouring;
}

void write_own_colouring(const Colouring& colouring, TomlWriter& file, const std::string& table) {
  TomlArray stops;
  for (const auto& [position, colour] : colouring.palette.stops)
    stops.emplace_back(TomlArray{position, colour_text(colour)});
  TomlArray waves;
  for (const auto& [period, channel] : colouring.kalles.waves)
    waves.emplace_back(TomlArray{period, channel});

  file.table(table);
  file.set("palette", colouring.palette.name);
  file.set("stops", stops);
  write_options(colour_options(), colouring, file);
  if (const auto& fit = colouring.locked_fit)
    file.set("fit.share_below", TomlArray(fit->share_below.begin(), fit->share_below.end()));
  if (!waves.empty()) file.set("kalles.waves", waves);
  if (colouring.shader) write_own_shader(*colouring.shader, file, table);
}

bool is_own_format(const TextFile& file) {
  return file.contains(format_name) && file.has_line_starting({"format"});
}

std::vector<FileEntry> read_own_format(const TextFile& file) {
  Fields fields = file.valid_toml();
  if (lower_case(fields.text("format").value_or("")) != format_name) refuse_toml(file);
  migrate_location(fields);
  LoadedLocation loaded{
      {read_options(view_options(), fields, "view."), read_own_colouring(fields, "colouring.")},
      fields.has("colouring")};
  loaded.offered_shader = read_own_shader(fields, "colouring.");
  if (fields.has("picture")) {
    loaded.picture = read_options(picture_options(), fields, "picture.");
    validate_picture_size(loaded.picture->size, fields.describe("picture"));
  }
  if (const auto unread = fields.unread(); !unread.empty()) {
    loaded.notes.push_back(fmt::format("{}: the key {} is unknown, and was ignored{}",
                                       fields.source(), in_quotes(unread.front()),
                                       unread.size() > 1 ? " with others" : ""));
  }
  loaded.is_whole_text = loaded.notes.empty() && !file.contains("# ");
  return {{.loaded = loaded}};
}

LocationText write_own_format(const Location& location,
                              const std::optional<PictureFormat>& picture) {
  return {location_to_text(location, picture)};
}

std::string location_to_text(const Location& location,
                             const std::optional<PictureFormat>& picture) {
  TomlWriter file;
  file.set("format", format_name);
  file.set("version", location_version);
  file.table("view");
  write_options(view_options(), location.view, file);
  write_own_colouring(location.colouring, file);
  if (picture) {
    file.table("picture");
    write_options(picture_options(), *picture, file);
  }
  return file.text();
}

}  // namespace mscope
