#pragma once

#include <imgui.h>

#include <functional>

#include "io/pictures/png_file.h"

namespace mscope::ui {

/// What `paint` draws, from the top left corner up to the size that it returns, as opaque pixels.
/// Call it while a frame is being made. Throws std::runtime_error when GL refuses the size.
Image paint_offscreen(ImU32 background, const std::function<Size(ImDrawList&)>& paint);

}  // namespace mscope::ui
