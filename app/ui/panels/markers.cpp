#include "app/ui/navigator.h"
#include "app/ui/panels/parts.h"

namespace mscope {

namespace {

/// Under each line, so that it shows on any palette.
constexpr ImU32 shadow = IM_COL32(0, 0, 0, 150);

void draw_frame(ImVec2 a, ImVec2 b) {
  const ImVec2 low{std::min(a.x, b.x), std::min(a.y, b.y)};
  const ImVec2 high{std::max(a.x, b.x), std::max(a.y, b.y)};
  ImGui::GetBackgroundDrawList()->AddRect(low, high, shadow, 0, 0, ui::em(0.22F));
  ImGui::GetBackgroundDrawList()->AddRect(low, high, ink::text, 0, 0, ui::em(0.08F));
}

void draw_ring(ImVec2 at) {
  ImGui::GetBackgroundDrawList()->AddCircle(at, ui::em(0.9F), shadow, 0, ui::em(0.3F));
  ImGui::GetBackgroundDrawList()->AddCircle(at, ui::em(0.9F), ink::text, 0, ui::em(0.12F));
}

}  // namespace

void draw_markers(const Explorer& explorer, const Navigator& navigator) {
  if (const auto box = navigator.box()) draw_frame(to_vec(box->first), to_vec(box->second));
  if (explorer.julia_preview) {
    const auto [x, y, width, height] = explorer.julia_preview->rect;
    draw_frame(ImVec2(x, y), ImVec2(x + width, y + height));
  }
  if (const auto point = explorer.finder.marker(explorer.view(), explorer.pane_size())) {
    for (const auto& pane : explorer.stage.panes()) {
      draw_ring(to_vec({pane->rect.x + point->x, pane->rect.y + point->y}));
    }
  }
  if (explorer.finder.armed && navigator.pointer()) draw_ring(ImGui::GetIO().MousePos);
}

}  // namespace mscope
