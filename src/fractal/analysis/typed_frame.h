#pragma once

#include "fractal/view.h"

namespace mscope {

/// The view, moved so that it frames its typed formula's set. A set with no bounds is shown
/// around 0.
View framed(const View& view);

}  // namespace mscope
