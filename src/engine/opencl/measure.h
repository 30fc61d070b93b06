#pragma once

#include "engine/opencl/launcher.h"

namespace mscope {

double measure_fma_rate(Launcher& launcher, bool doubles, double milliseconds);

/// Whether the driver ends a long loop early.
bool truncates_loops(Launcher& launcher);

}  // namespace mscope
