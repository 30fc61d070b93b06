#include "app/ui/frame/layout.h"

#include <algorithm>
#include <cmath>

#include "app/ui/widgets/theme.h"

namespace mscope {

float affordable_scale(Size window, float wanted) {
  constexpr Size least_room{640, 360};
  // Steps of a quarter spare the fonts from being made anew all through a resizing.
  const int quarters =
      std::min(4 * window.width / least_room.width, 4 * window.height / least_room.height);
  return std::min(wanted, std::max(static_cast<float>(quarters) / 4, 1.F));
}

Layout lay_out(Size window, float scale, const Preferences& preferences, bool has_page,
               bool has_timeline) {
  // Even lengths keep the middle of an even window's picture between pixels, as in `render`.
  const auto length = [&](bool is_shown, double ems, int most) {
    const auto wanted = static_cast<int>(std::lround(ems * theme::font_pixels * scale));
    return is_shown ? std::min(wanted, most) / 2 * 2 : 0;
  };
  const auto [width, height] = window;
  const bool framed = preferences.panel_visible;
  const int top = length(framed, 2.375, height / 4);
  const int foot = length(framed, 1.625, height / 4);
  const int timeline = length(framed && has_timeline, 6.875, height / 3);
  const int left = length(has_page || (framed && preferences.side_panel),
                          std::max(preferences.panel_width, least_panel_width), width * 5 / 8);
  const int middle = height - top - timeline - foot;
  return {.toolbar = {0, 0, width, top},
          .panel = {0, top, left, middle},
          .picture = {left, top, width - left, middle},
          .timeline = {0, top + middle, width, timeline},
          .status_bar = {0, height - foot, width, foot}};
}

}  // namespace mscope
