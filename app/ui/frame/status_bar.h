#pragma once

#include "app/ui/frame/side_panel.h"
#include "app/ui/frame/work_list.h"
#include "app/ui/picture/pane.h"

namespace mscope {

/// "NVIDIA H200", or "3 devices together".
std::string device_title(const LiveStatus& status);

/// The time that a finished picture takes, or the progress of the next.
std::string work_text(const Pane& pane, double frame_ms);

/// Says what is drawn, by which device, and what work is under way. A click on a part shows the tab
/// that has more on it.
void draw_status_bar(Rect rect, const Pane& pane, double frame_ms, const WorkList& work,
                     SidePanel& panel);

}  // namespace mscope
