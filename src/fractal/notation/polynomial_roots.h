#pragma once

#include "fractal/graph/graph.h"

namespace mscope::typed {

/// Values of z, as terms in c, at which a factor of `product` may be 0. It finds those of factors
/// that are quotients of polynomials, with a numerator of degree 1 or 2 in some power of z.
std::vector<Term> closed_form_roots(Term product);

}  // namespace mscope::typed
