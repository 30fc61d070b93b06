#include "io/places/film.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/files.h"
#include "io/migrations.h"
#include "io/options/options.h"
#include "io/places/own_format.h"
#include "io/places/place_finder.h"
#include "io/places/shader_text.h"

namespace mscope {

namespace {

constexpr const char* film_format_name = "mandelscope-film";

/// The stop has the colours of its place, if that has any.
FilmStop read_stop(const Fields& fields, const std::string& table, PlaceFinder& places) {
  FilmStop stop = read_options(stop_options(), fields, table);
  if (const auto name = fields.text(table + "place")) {
    if (fields.has(table + "view")) throw fields.refusal(table + "place", "cannot go with a view");
    const LoadedLocation loaded = places.find(*name, fields.describe(table + "place"));
    stop.view = loaded.location.view;
    if (loaded.has_colouring || loaded.offered_shader) stop.colouring = loaded.location.colouring;
    stop.offered_shader = loaded.offered_shader;
  } else if (fields.has(table + "view")) {
    stop.view = read_options(view_options(), fields, table + "view.");
  }
  return stop;
}

/// The film's table takes the place of the places' colours, and a stop's own table changes either.
void read_colours(const Fields& fields, Film& film) {
  for (const FilmStop& stop : film.stops) {
    if (!stop.colouring) continue;
    film.colouring = *stop.colouring;
    film.offered_shader = stop.offered_shader;
  }
  if (fields.has("colouring")) {
    film.colouring = read_own_colouring(fields, "colouring.");
    film.offered_shader = read_own_shader(fields, "colouring.");
  }
  for (size_t i = 0; FilmStop & stop : film.stops) {
    const std::string table = fmt::format("stop.{}.colouring", i++);
    if (!stop.colouring || fields.has("colouring")) {
      stop.colouring = film.colouring;
      stop.offered_shader = film.offered_shader;
    }
    if (fields.has(table)) {
      stop.colouring = read_own_colouring(fields, table + ".", *stop.colouring);
      if (const auto shader = read_own_shader(fields, table + ".")) stop.offered_shader = shader;
    } else if (stop.colouring == film.colouring && stop.offered_shader == film.offered_shader) {
      stop.colouring.reset();
      stop.offered_shader.reset();
    }
  }
}

}  // namespace

std::string FrameRate::text() const {
  return denominator == 1 ? std::to_string(numerator)
                          : fmt::format("{}/{}", numerator, denominator);
}

FrameRate FrameRate::parse(std::string_view text, std::string_view what) {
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

Film Film::dive_to(const Location& location) { return {{{}, {location.view}}, location.colouring}; }

void FilmStop::take_way(FilmStop other) {
  other.view = view;
  other.hold = hold;
  other.colouring = colouring;
  other.offered_shader = offered_shader;
  *this = std::move(other);
}

Film Film::reversed() const {
  Film result = *this;
  std::ranges::reverse(result.stops);
  for (size_t i = 0; i < stops.size(); ++i) {
    FilmStop way = i > 0 ? stops[stops.size() - i] : FilmStop{};
    if (way.julia_laps) way.julia_laps = -*way.julia_laps;
    result.stops[i].take_way(way);
  }
  return result;
}

void Film::for_each_colouring(
    const std::function<void(Colouring&, std::optional<UserShader>&)>& visit) {
  visit(colouring, offered_shader);
  for (FilmStop& stop : stops) {
    if (stop.colouring) visit(*stop.colouring, stop.offered_shader);
  }
}

void Film::accept_shader(std::string_view source) {
  for_each_colouring([&](Colouring& colours, std::optional<UserShader>& offered) {
    if (offered && offered->source == source) colours.shader = std::exchange(offered, {});
  });
}

void Film::accept_shaders() {
  for_each_colouring([](Colouring& colours, std::optional<UserShader>& offered) {
    if (offered) colours.shader = std::exchange(offered, {});
  });
}

std::string film_to_text(const Film& film) {
  TomlWriter file;
  file.set("format", film_format_name);
  file.set("version", film_version);
  write_options(film_options(), film, file);
  if (!film.sound.empty()) file.set("sound", std::filesystem::absolute(film.sound).string());
  // A stop's table could not say that it lacks a lock or a shader which the film's table has.
  const bool each_has_colours = std::ranges::any_of(
      film.stops, [](const FilmStop& stop) { return stop.colouring.has_value(); });
  for (const FilmStop& stop : film.stops) {
    file.list_item("stop");
    write_options(stop_options(), stop, file);
    if (stop.view) {
      file.table("stop.view");
      write_options(view_options(), *stop.view, file);
    }
    if (stop.colouring || (each_has_colours && stop.view))
      write_own_colouring(stop.colouring.value_or(film.colouring), file, "stop.colouring");
  }
  if (!each_has_colours) write_own_colouring(film.colouring, file);
  return file.text();
}

Film film_from_text(std::string_view text, std::string_view source,
                    const std::filesystem::path& folder) {
  Fields fields = Fields::from_toml(plain_text(text, source), source);
  if (lower_case(fields.text("format").value_or("")) != film_format_name) {
    throw InputError(fmt::format("{} is not a film, which starts with format = \"{}\"", source,
                                 film_format_name));
  }
  migrate_film(fields);
  Film film = read_options(film_options(), fields, "");
  if (const auto sound = fields.text("sound")) film.sound = folder / *sound;
  PlaceFinder places(folder);
  for (size_t i = 0, count = fields.count("stop", max_film_stops); i < count; ++i)
    film.stops.push_back(read_stop(fields, fmt::format("stop.{}.", i), places));
  read_colours(fields, film);
  // A film takes hours, so a misspelt key is refused instead of being passed over.
  if (const auto unread = fields.unread(); !unread.empty()) {
    throw fields.refusal(unread.front(), "is not a key of a film");
  }
  return film;
}

Film load_film(const std::filesystem::path& path) {
  Film film = film_from_text(read_file(path, max_text_bytes), path.string(), path.parent_path());
  if (film.stops.size() < 2)
    throw InputError(fmt::format("{} needs at least two [[stop]] tables", path.string()));
  return film;
}

}  // namespace mscope
