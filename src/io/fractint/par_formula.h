#pragma once

#include "io/fractint/built_in_types.h"

namespace mscope {

/// One of our own formulas, which has the fastest path and works at any depth.
struct NamedFormula {
  Formula formula;
  std::optional<Julia> julia;
  bool is_mirrored = false;  ///< Ours gives the type's picture when Im is negated.
  int count_shift = 0;       ///< From our count to Fractint's, at one escape radius.
  double bailout = 0;
};

/// Nothing when the entry's orbits are not those of a formula of ours. Throws InputError.
std::optional<NamedFormula> named_formula_of(const BuiltInType& type, const ParWords& words,
                                             const ParFrame& frame);

/// Gives an entry what the view adds to it: the symmetry that Fractint would apply, `invert=`, and
/// the variables that describe the view. Those keep their values when the user moves on, so that
/// the fractal stays the same. `type` is null for type=formula. Throws InputError.
FormulaEntry fitted_to_view(FormulaEntry entry, const BuiltInType* type, const ParWords& words,
                            const ParFrame& frame);

}  // namespace mscope
