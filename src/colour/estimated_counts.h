#pragma once

#include "colour/fractint_colouring.h"
#include "fractal/view.h"

namespace mscope {

/// Only the tuned kernels are fast at depth, and they know one escape radius. So where the colours
/// need nothing of an orbit but its count at another, this makes them estimate that from the smooth
/// count. It does so too for a radius that our formulas' orbits never reach.
void estimate_counts_where_needed(const View& view, FractintColouring& colouring);

}  // namespace mscope
