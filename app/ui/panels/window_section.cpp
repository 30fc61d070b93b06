#include "app/ui/panels/parts.h"

namespace mscope {

void draw_window_section(Explorer& explorer) {
  Preferences& preferences = explorer.preferences;
  ui::choice("Anti-alias", preferences.supersample, std::array{1, 2, 3, 4}, samples_text,
             "Samples for each pixel, added once the picture stands still");
  ui::combo(
      "Scale", preferences.scale, std::array{0.0, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0},
      [](double scale) {
        return scale == 0 ? "the monitor's" : fmt::format("{:.0f}%", 100 * scale);
      },
      "The size of this panel and its text");
  ui::checkbox("Full screen", preferences.fullscreen, "F11");
  ui::checkbox("Scrolling pans", preferences.scroll_pans,
               "For touchpads: two fingers move the picture, and with Ctrl they zoom");
}

}  // namespace mscope
