#pragma once

#include "base/geometry.h"
#include "io/store/settings.h"

namespace mscope {

/// The parts of the window, in framebuffer pixels. They never overlap, and a hidden one is empty.
struct Layout {
  Rect toolbar;
  Rect panel;
  Rect picture;
  Rect timeline;
  Rect status_bar;
};

/// The side panel's controls need this much, in font heights.
constexpr double least_panel_width = 19;

/// The scale that the window can afford: at most the wanted one, and never below 1 for want of
/// room.
float affordable_scale(Size window, float wanted);

/// A dialog that is a page of the side panel shows that panel, whatever the preferences say.
Layout lay_out(Size window, float scale, const Preferences& preferences, bool has_page,
               bool has_timeline);

}  // namespace mscope
