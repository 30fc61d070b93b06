#pragma once

#include "fractal/view.h"

namespace mscope {

/// Says why the picture means nothing, if the view is too deep for a formula that reads the screen.
/// The sentence has no capital and no full stop.
std::optional<std::string> depth_warning(const View& view, Size size);

}  // namespace mscope
