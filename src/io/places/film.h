#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/location.h"

namespace mscope {

constexpr double max_film_seconds = 86'400;
constexpr double max_film_turns = 1000;
constexpr size_t max_film_stops = 1000;
constexpr int max_fps = 240;

struct FrameRate {
  int numerator = 60;
  int denominator = 1;

  /// Reads "60", "12.5" or "30000/1001". "29.97" and its kin are television's exact rates. Throws
  /// InputError, starting with `what`.
  static FrameRate parse(std::string_view text, std::string_view what);

  double per_second() const { return static_cast<double>(numerator) / denominator; }
  /// "60" or "30000/1001".
  std::string text() const;
  bool operator==(const FrameRate&) const = default;
};

enum class Easing {
  gentle,  ///< A steady speed, apart from a short start and stop.
  linear,
  smooth,  ///< Speeds up for half of the way, and slows down for the rest.
};
constexpr std::array<const char*, 3> easing_names{"gentle", "linear", "smooth"};

/// The cardioid is the Mandelbrot set's. A constant that is off its edge stays as far off.
enum class JuliaPath { circle, cardioid };
constexpr std::array<const char*, 2> julia_path_names{"circle", "cardioid"};

/// A view that a film passes through. All but its view, its colours and its hold describes the way
/// to it from the stop before.
struct FilmStop {
  std::optional<View> view;       ///< When absent, the whole set around the next stop's centre.
  std::optional<double> seconds;  ///< When absent, it follows the distance.
  double hold = 0;                ///< Seconds spent standing at the view.
  double spin = 0;                ///< Turns of the view, anticlockwise, besides those it needs.
  Easing easing = Easing::gentle;
  std::optional<JuliaPath> julia_path;  ///< When absent, the constant goes straight.
  std::optional<double> julia_laps;
  std::optional<Julia> julia_centre;
  /// When absent, the film's. A stop with no view takes those of the stop that gives it one.
  std::optional<Colouring> colouring;
  std::optional<UserShader> offered_shader;  ///< As in LoadedLocation, for its own colours.

  /// Takes the way to it from another stop.
  void take_way(FilmStop other);

  bool operator==(const FilmStop&) const = default;
};

struct Film {
  std::vector<FilmStop> stops;
  Colouring colouring;
  std::optional<double> seconds;  ///< The whole length, shared among the ways that have none.
  FrameRate fps;
  /// Turns of the palette, at a steady rate. They end at the colouring's offset.
  double cycle = 0;
  std::optional<int64_t> limit;  ///< The user's, for every frame. It is not kept in the file.
  std::filesystem::path sound;   ///< May be empty.
  std::optional<UserShader> offered_shader;  ///< As in LoadedLocation.
  double shutter = 0;                        ///< In degrees, where 360 is a frame's whole time.

  /// From the whole set to the location.
  static Film dive_to(const Location& location);

  /// The same stops in the opposite order.
  Film reversed() const;

  /// Calls `visit` with the film's colours and then with each stop's own, and the shader that each
  /// offers.
  void for_each_colouring(const std::function<void(Colouring&, std::optional<UserShader>&)>& visit);
  /// The user has agreed to run this source, so the stops that offer it take it.
  void accept_shader(std::string_view source);
  /// For a copy that is only written out, since the text of a film has no offered shaders, and for
  /// text whose shaders the user has agreed to.
  void accept_shaders();

  bool operator==(const Film&) const = default;
};

/// Our own format, with every view written out.
std::string film_to_text(const Film& film);

/// The files that the text names are relative to `folder`. Throws InputError.
Film film_from_text(std::string_view text, std::string_view source,
                    const std::filesystem::path& folder);
/// The same for a file, which must have two stops or more.
Film load_film(const std::filesystem::path& path);

}  // namespace mscope
