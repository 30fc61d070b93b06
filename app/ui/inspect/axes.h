#pragma once

#include <string>

#include "fractal/view.h"

namespace mscope {

/// A round length of the plane: 1, 2 or 5 times a power of ten.
struct RoundLength {
  FloatExp length;
  std::string text;
};

/// The longest round length that is no longer than `most`.
RoundLength round_length(FloatExp most);

/// Draws a scale bar, and the real and imaginary axes where they cross the pane.
void draw_axes(const View& view, Rect pane);

}  // namespace mscope
