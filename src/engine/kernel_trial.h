#pragma once

#include <functional>
#include <string>

#include "engine/engine.h"

namespace mscope {

struct KernelTrial {
  int checked = 0;    ///< How many pixels were far enough from the set's edge to be compared.
  std::string fault;  ///< Empty if the kernel passed.
};

/// Tries the kernel that would draw `job`: the one for its formula, arithmetic and traces. `draw`
/// is given small jobs of that kind, of the whole set and as deep as the arithmetic
/// must reach. Their counts are compared with MPFR's, and their traces with the native engine's.
KernelTrial try_kernel(const Job& job, const std::function<EscapeData(const Job&, Size)>& draw);

/// Such as "the kernel for Burning Ship in f32 (perturbation, with traces)".
std::string kernel_title(const Job& job);

}  // namespace mscope
