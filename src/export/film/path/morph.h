#pragma once

#include <complex>

#include "export/film/path/changes.h"

namespace mscope {

/// How the set and its colours get from one stop to the next. Every number that the table of
/// options can interpolate moves, and so do the palette and a shader's uniforms. What cannot move,
/// such as a pattern, has the value of one `side`: 0 for the earlier stop, and 1 for the later.
class Morph {
 public:
  /// Throws InputError, starting with `what`, when one set cannot turn into the other.
  Morph(const Location& from, const Location& to, const FilmStop& way, std::string_view what);

  void list_changes(Changes& changes) const;

  /// Whether the pixels' counts change, even where the view stands still.
  bool changes_the_set() const;
  /// Whether anything changes about the colours, besides their fit.
  bool changes_the_colours() const;
  /// Whether the two sides differ.
  bool has_sides() const { return has_sides_; }
  /// The laps of a Julia constant's curve.
  double laps() const { return curve_ ? std::abs(curve_->turns) : 0; }

  /// Gives the view its set and its reflection.
  void apply_to(View& view, const Changes& changes, double progress, int side) const;
  /// It has no locked fit.
  Colouring colouring_at(const Changes& changes, double progress, int side) const;

 private:
  /// A Julia constant's way, in polar coordinates in which its curve is a circle about 0.
  struct Curve {
    JuliaPath path;
    std::complex<double> centre;
    std::array<double, 2> radii{};
    double first_angle = 0;  ///< In turns.
    double turns = 0;

    std::string key(const char* coordinate) const;
    std::complex<double> to_polar_plane(const Julia& constant) const;
    std::complex<double> at(double radius_share, double angle_share) const;
  };

  std::array<Location, 2> ends_;
  std::optional<Curve> curve_;
  bool has_sides_ = false;
};

}  // namespace mscope
