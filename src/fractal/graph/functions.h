#pragma once

// The functions that formulas call, built from the graph's operations.

#include <string_view>

#include "fractal/graph/graph.h"

namespace mscope::typed {

struct Function {
  std::string_view name;
  Term (*of)(Term);
};

std::span<const Function> functions();
/// By its name in lower case; null when there is none.
const Function* find_function(std::string_view name);

/// A whole power becomes products. Any other is exp(p log z), on the principal branch.
Term power(Term base, Term exponent);
Term modulus(Term z);
/// The absolute value of each part.
Term folded(Term z);
Term floor_of_real(Term x);

/// These look at real parts only, and give 1 or 0.
Term is_less(Term a, Term b);
Term is_at_most(Term a, Term b);
Term is_equal(Term a, Term b);
Term is_true(Term a);

}  // namespace mscope::typed
