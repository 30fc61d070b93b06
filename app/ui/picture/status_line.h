#pragma once

#include "app/ui/picture/pane.h"

namespace mscope {

/// "NVIDIA H200", or "3 devices together".
std::string device_title(const LiveStatus& status);

/// The time that the last picture took, or the progress of the next.
std::string work_text(const Pane& pane);

/// Draws the line at the foot of the window. Returns whether the device's name was clicked.
bool draw_status_line(const Pane& pane, bool with_first_steps, float foot);

}  // namespace mscope
