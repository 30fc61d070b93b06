#pragma once

// Nothing is known beforehand of what a typed formula needs, so a sample of its own picture is
// drawn in two ways and compared.

#include "engine/kernel_trial.h"

namespace mscope {

/// Whether floats get the job's picture right. They may lack the range for its powers, or the
/// precision for its test. Throws Cancelled.
bool floats_suffice(const Job& job, const std::stop_token& stop);

/// As try_kernel(), against the native engine in the same arithmetic.
KernelTrial try_typed_kernel(const Job& job,
                             const std::function<EscapeData(const Job&, Size)>& draw);

}  // namespace mscope
