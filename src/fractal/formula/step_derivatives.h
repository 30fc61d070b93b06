#pragma once

#include <array>
#include <span>

#include "fractal/formula/formula.h"
#include "numbers/matrix_exp.h"

namespace mscope {

/// How steps change a small difference w = x + iy from the reference, up to the third order, while
/// w crosses no fold.
struct CubicMap {
  /// The coefficients of xx, xy and yy, and then those of xxx, xxy, xyy and yyy.
  using Bends = std::array<double, 7>;

  /// This map, and then the other.
  CubicMap followed_by(const CubicMap& then) const;

  MatrixExp linear = MatrixExp::identity();
  /// For the real and the imaginary part. Those of order k are in units of
  /// 2^(linear.exponent + (k - 1) bend_exponent).
  std::array<Bends, 2> bends{};
  int64_t bend_exponent = zero_exponent;
};

/// `values` are the reference's, as Phase::value_degrees lists them.
MatrixExp jacobian_of(const Phase& phase, std::span<const PartsExp> values);
CubicMap map_of(const Phase& phase, std::span<const PartsExp> values);

/// A bound on the Jacobian's norm at z, d |z|^(d - 1). It is the norm itself unless the phase
/// multiplies z by a mirror image of itself.
FloatExp growth_of(const Phase& phase, FloatExp size_of_z);

/// The least share of its own size by which z must move for one of the step's folds to be crossed.
/// It is 1 when the phase has no fold.
FloatExp fold_clearance(const Phase& phase, std::span<const PartsExp> values);

}  // namespace mscope
