#pragma once

#include "fractal/deep/reference_layout.h"
#include "numbers/float_exp.h"

namespace mscope::typed {

/// Appends the skips of one orbit to `skips`, and points the orbit's rows at them. This is
/// Zhuoran's bilinear approximation, with a matrix over all the variables. `steps` are the orbit's
/// rows of the step table.
void add_skips(const ReferenceLayout& layout, std::span<ComplexExp> steps,
               std::vector<ComplexExp>& skips);

}  // namespace mscope::typed
