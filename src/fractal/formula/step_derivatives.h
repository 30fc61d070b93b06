#pragma once

#include <span>

#include "fractal/formula/formula.h"
#include "numbers/matrix_exp.h"

namespace mscope {

/// How one step changes a small difference w = x + iy from the reference, while w crosses no fold:
///
///     w -> (jacobian + x along_x + y along_y) w
struct StepDerivatives {
  MatrixExp jacobian, along_x, along_y;
};

/// `values` are the reference's, as Phase::value_degrees lists them.
StepDerivatives derivatives_of(const Phase& phase, std::span<const PartsExp> values);

/// A bound on the Jacobian's norm at z, d |z|^(d - 1). It is the norm itself unless the phase
/// multiplies z by a mirror image of itself.
FloatExp growth_of(const Phase& phase, FloatExp size_of_z);

/// The least share of its own size by which z must move for one of the step's folds to be crossed.
/// It is 1 when the phase has no fold.
FloatExp fold_clearance(const Phase& phase, std::span<const PartsExp> values);

}  // namespace mscope
