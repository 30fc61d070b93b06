#pragma once

#include <string>

#include "fractal/formula.h"

namespace mscope {

/// How many steps the direct loop makes between tests: a whole number of the formula's cycles.
/// Budgets are multiples of it.
int block_steps(const Formula& formula);

/// The OpenCL C that goes before the kernels. It is written from the parsed operations, so none of
/// a user's text reaches the compiler.
std::string formula_source(const Formula& formula);

}  // namespace mscope
