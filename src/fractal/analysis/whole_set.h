#pragma once

#include "fractal/view.h"

namespace mscope {

/// A view that frames the whole of a formula's set or, given a constant, of its Julia set.
View whole_set(const Formula& formula, const std::optional<Julia>& julia = {});

}  // namespace mscope
