#include "io/film.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/files.h"
#include "io/bookmarks.h"
#include "io/formats.h"
#include "io/gallery.h"
#include "io/shader_text.h"
#include "io/text.h"

namespace mscope {

namespace {

constexpr std::string_view film_format_name = "mandelscope-film";
constexpr size_t max_film_stops = 1000;

/// A place that has colours gives them to the film, so the last such place's are kept.
FilmStop read_stop(const Fields& fields, const std::string& table,
                   const std::filesystem::path& folder, Film& film) {
  FilmStop stop{.seconds = fields.number(table + "seconds", 0, max_film_seconds),
                .hold = fields.number(table + "hold", 0, max_film_seconds).value_or(0),
                .spin = fields.number(table + "spin", -max_film_turns, max_film_turns).value_or(0)};
  if (const auto easing = fields.text(table + "easing")) {
    stop.easing = parse_easing(*easing, fields.describe(table + "easing"));
  }
  if (const auto name = fields.text(table + "place")) {
    if (fields.has(table + "view")) throw fields.refusal(table + "place", "cannot go with a view");
    const LoadedLocation loaded = find_place(*name, folder, fields.describe(table + "place"));
    stop.view = loaded.location.view;
    if (loaded.has_colouring) film.colouring = loaded.location.colouring;
    if (loaded.has_colouring || loaded.offered_shader) film.offered_shader = loaded.offered_shader;
  } else if (fields.has(table + "view")) {
    stop.view = read_own_tables(fields, table).view;
  }
  return stop;
}

}  // namespace

std::string FrameRate::text() const {
  return denominator == 1 ? std::to_string(numerator)
                          : fmt::format("{}/{}", numerator, denominator);
}

FrameRate parse_frame_rate(std::string_view text, std::string_view what) {
  int64_t numerator = 0;
  int64_t denominator = 1000;
  if (const size_t slash = text.find('/'); slash != std::string_view::npos) {
    numerator = parse_integer(text.substr(0, slash), what, 1, 1'000'000);
    denominator = parse_integer(text.substr(slash + 1), what,
                                divide_up<int64_t>(numerator, max_fps), numerator);
  } else {
    const double rate = parse_number(text, what, 1, max_fps);
    numerator = std::llround(1000 * rate);
    for (const int whole : {24, 30, 48, 60, 120}) {
      if (std::abs(rate - whole / 1.001) < 0.005) return {1000 * whole, 1001};
    }
  }
  const int64_t common = std::gcd(numerator, denominator);
  return {static_cast<int>(numerator / common), static_cast<int>(denominator / common)};
}

Easing parse_easing(std::string_view text, std::string_view what) {
  return static_cast<Easing>(index_among(easing_names, text, what));
}

Film Film::dive_to(const Location& location) { return {{{}, {location.view}}, location.colouring}; }

Film Film::reversed() const {
  Film result = *this;
  for (size_t i = 0; i < stops.size(); ++i) {
    const FilmStop& here = stops[stops.size() - 1 - i];
    const FilmStop way = i > 0 ? stops[stops.size() - i] : FilmStop{};
    result.stops[i] = {here.view, way.seconds, here.hold, way.spin, way.easing};
  }
  return result;
}

std::string film_to_text(const Film& film) {
  std::string text = fmt::format("format = \"{}\"\nversion = 1\nfps = \"{}\"\ncycle = {}\n",
                                 film_format_name, film.fps.text(), film.cycle);
  if (film.seconds) text += fmt::format("seconds = {}\n", *film.seconds);
  if (!film.sound.empty()) {
    text +=
        fmt::format("sound = {}\n", toml_string(std::filesystem::absolute(film.sound).string()));
  }
  for (const FilmStop& stop : film.stops) {
    text += fmt::format("\n[[stop]]\nhold = {}\nspin = {}\neasing = \"{}\"\n", stop.hold, stop.spin,
                        easing_names.at(static_cast<size_t>(stop.easing)));
    if (stop.seconds) text += fmt::format("seconds = {}\n", *stop.seconds);
    if (stop.view) text += "[stop.view]\n" + own_view_text(*stop.view);
  }
  return text + own_colouring_text(film.colouring);
}

Film film_from_text(std::string_view text, std::string_view source,
                    const std::filesystem::path& folder) {
  const Fields fields = Fields::from_toml(plain_text(text, source), source);
  if (lower_case(fields.text("format").value_or("")) != film_format_name) {
    throw InputError(fmt::format("{} is not a film, which starts with format = \"{}\"", source,
                                 film_format_name));
  }
  if (fields.integer("version", 1, 1'000'000).value_or(1) > 1) {
    throw fields.refusal("version", "needs a newer Mandelscope; this one reads 1");
  }
  Film film{.seconds = fields.number("seconds", 0.01, max_film_seconds),
            .cycle = fields.number("cycle", -max_film_turns, max_film_turns).value_or(0)};
  if (const auto fps = fields.text("fps"))
    film.fps = parse_frame_rate(*fps, fields.describe("fps"));
  if (const auto sound = fields.text("sound")) film.sound = folder / *sound;
  for (size_t i = 0; fields.has(fmt::format("stop.{}", i)); ++i) {
    if (i == max_film_stops) throw InputError(fmt::format("{} has more than {} stops", source, i));
    film.stops.push_back(read_stop(fields, fmt::format("stop.{}.", i), folder, film));
  }
  if (fields.has("colouring")) {
    film.colouring = read_own_colouring(fields, "colouring.");
    film.offered_shader = read_own_shader(fields, "colouring.");
  }
  // A film takes hours, so a misspelt key is refused instead of being passed over.
  if (const auto unread = fields.unread(); !unread.empty()) {
    throw fields.refusal(unread.front(), "is not a key of a film");
  }
  if (film.stops.size() < 2) {
    throw InputError(fmt::format("{} needs at least two [[stop]] tables", source));
  }
  return film;
}

Film load_film(const std::filesystem::path& path) {
  return film_from_text(read_file(path, max_text_bytes), path.string(), path.parent_path());
}

LoadedLocation find_place(const std::string& name, const std::filesystem::path& folder,
                          std::string_view what) {
  if (const NamedLocation* place = find_location(name)) return {place->location, true};
  std::optional<Location> newest;
  for (const Bookmark& bookmark : load_bookmarks(bookmarks_folder()).bookmarks) {
    if (lower_case(bookmark.name) == lower_case(name)) newest = bookmark.location;
  }
  if (newest) return {*newest, true};
  if (std::error_code ignored; !std::filesystem::exists(folder / name, ignored)) {
    throw InputError(
        fmt::format("{} {} is not a built-in place, a bookmark or a file", what, in_quotes(name)));
  }
  return load_location(folder / name);
}

}  // namespace mscope
