#pragma once

#include <string>

#include "fractal/job.h"

namespace mscope {

/// What an OpenCL program is written for, besides its precision.
struct Variant {
  Formula formula;
  bool traced = false;    ///< Pixels carry a trace, with their derivatives.
  bool observes = false;  ///< The trace also looks at each step, for a pattern or a period.

  bool operator==(const Variant&) const = default;
};

inline Variant variant_for(const Job& job) {
  return {job.formula, job.traces.any(), job.traces.observe_steps()};
}

/// How many steps the direct loop makes between tests: a whole number of the formula's cycles.
/// Budgets are multiples of it.
int block_steps(const Formula& formula);

/// The OpenCL C that goes before the kernels. It is written from the parsed operations, so none of
/// a user's text reaches the compiler.
std::string formula_source(const Variant& variant);

}  // namespace mscope
