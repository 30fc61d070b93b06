#pragma once

// What the searches for minibrots in named and in typed formulas share.

#include "base/error.h"
#include "fractal/analysis/newton.h"
#include "numbers/matrix_exp.h"

namespace mscope::newton {

constexpr int64_t least_places = 60;
constexpr int64_t places_below_size = 25;
/// Beyond this, the rounding in a derivative hides its narrow direction.
constexpr double most_automatic_stretch = 1e6;

inline int64_t bits_for(FloatExp resolution) {
  return std::max<int64_t>(-resolution.exponent, 0) + 64;
}

inline FloatExp power_of_ten(int64_t n) {
  return FloatExp::exp2(static_cast<double>(n) * std::log2(10.0));
}

/// The side of a square with the area that the matrix gives to a unit square.
inline FloatExp mean_scale(const MatrixExp& matrix) {
  return {std::sqrt(std::abs(matrix.xx * matrix.yy - matrix.xy * matrix.yx)), matrix.exponent};
}

/// The stretch that makes a circle in the picture stay a circle under the matrix.
Stretch stretch_that_undoes(const MatrixExp& m);

struct Watch {
  const Progress& progress;
  const std::stop_token& stop;

  void operator()(std::string_view stage, int64_t done, int64_t total) const {
    throw_if_stopped(stop);
    if (progress && done % 1024 == 1) progress(stage, static_cast<double>(done) / total);
  }
};

/// Collects the periods to try, from the distance that Newton's method estimates for each.
class LikelyPeriods {
 public:
  explicit LikelyPeriods(const MinibrotSearch& search) : search_(search) {}

  /// Takes periods in rising order, with the size of their minibrots if that is known. Returns
  /// false once no more are wanted.
  bool note(int64_t period, ComplexExp move, FloatExp size = 0);

  /// First come minibrots that are large enough to lie under the point; then those within
  /// MinibrotSearch::near, lowest period first; then those that are nearer than any of a lower
  /// period, nearest first.
  std::vector<int64_t> best_first() const;

 private:
  const MinibrotSearch& search_;
  std::vector<int64_t> under_, close_, records_;
  FloatExp nearest_ = search_.far;
};

// The parts for a typed formula, in typed_newton.cpp.
std::vector<int64_t> likely_typed_periods(const MinibrotSearch& search, const Watch& watch);
std::optional<Minibrot> converge_typed(const MinibrotSearch& search, int64_t period,
                                       bool with_bulbs, const Watch& watch);
/// The derivative of z by the pixel, at the step where the view has grown to the size of z.
MatrixExp typed_skew(const View& view, int64_t limit, const Watch& watch);

}  // namespace mscope::newton
