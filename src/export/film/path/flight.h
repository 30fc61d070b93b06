#pragma once

#include <array>

#include "fractal/view.h"

namespace mscope {

/// The stretch that is `t` of the way from one to another, from 0 to 1.
Stretch stretch_between(const Stretch& from, const Stretch& to, double t);

/// The way from one view of a set to another. It zooms out as far as it must, crosses over, and
/// zooms in. Distances along it are in doublings of the radius, or what looks as far.
///
/// It is the geodesic of van Wijk and Nuij, radius = R / cosh s and position = R tanh s, except
/// that the centre stands still once it has nearly arrived.
class Flight {
 public:
  /// Rotation is left to the caller: every view on the way has that of the deeper end.
  Flight(const View& from, const View& to);

  double length() const { return length_; }
  /// Which end is the deeper: 0 or 1.
  int deeper() const { return deeper_; }
  const View& deeper_end() const { return ends_.at(deeper_); }

  std::optional<int64_t> limit_on_the_way() const;

  View view_at(double distance) const;

  /// Most of a flight only magnifies one of its ends.
  struct Magnification {
    int end = 0;
    double height = 0;  ///< The doublings of that end's radius.
  };
  /// Nothing where the centre or the stretch is changing.
  std::optional<Magnification> magnification_at(double distance) const;
  View view_of(Magnification magnification) const;

 private:
  void plan_crossing();
  void plan_stretch();
  /// The doublings of the first end's radius.
  double rise_at(double distance) const;
  double share_crossed(double distance) const;
  Stretch stretch_at(double distance) const;

  std::array<View, 2> ends_;
  double rise_;  ///< At the far end.
  int deeper_;
  double length_;
  ComplexExp offset_;
  std::optional<double> first_s_;  ///< Absent when the ends share their centre.
  /// The distances between which the centre moves, and those between which the stretch changes.
  std::optional<std::array<double, 2>> crossing_, stretching_;
};

}  // namespace mscope
