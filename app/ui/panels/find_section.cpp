#include "app/ui/panels/parts.h"

namespace mscope {

void draw_find_section(Explorer& explorer) {
  const float half = ui::share_of_line(2);
  const bool in_julia = explorer.view().julia.has_value();
  action_button(explorer, "Gallery", "Fine places, and your bookmarks (G)", opener(Dialog::places),
                half);
  ImGui::SameLine();
  action_button(explorer, "Bookmark", "Keep this view, with its colours and limit (B)",
                act::bookmark, half);

  action_button(explorer, "Autopilot", "Dive into detail until you take over (A)",
                act::toggle_autopilot, half, explorer.autopilot.has_value());
  ImGui::SameLine();
  action_button(explorer, in_julia ? "Leave Julia set" : "Julia preview",
                in_julia ? "Back to the Mandelbrot set (J)"
                         : "The Julia set of the point under the pointer (J)",
                act::toggle_julia, half, explorer.julia_preview.has_value());

  ImGui::BeginDisabled(in_julia);
  if (ui::lit_button(
          "Find a minibrot", explorer.finder.armed,
          "Then click the picture, to find the nearest small copy of the whole set. M does "
          "it at the pointer.",
          ui::share_of_line(1))) {
    explorer.finder.armed = !explorer.finder.armed;
  }
  ImGui::EndDisabled();
}

}  // namespace mscope
