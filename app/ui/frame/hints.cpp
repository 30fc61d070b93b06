#include "app/ui/frame/hints.h"

#include <optional>

#include "app/ui/widgets/widgets.h"

namespace mscope {

namespace {

/// A bubble whose `pivot` lies at `at`, with a tail that ends at `tip`. It lets clicks through.
void draw_bubble(const std::string& id, const std::string& words, ImVec2 at, ImVec2 pivot,
                 std::optional<ImVec2> tip = {}) {
  ImGui::PushStyleColor(ImGuiCol_WindowBg, theme::primary);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ui::begin_overlay(("hint " + id).c_str(), at, pivot,
                    ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoScrollbar);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  if (tip) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRectFullScreen();
    // The bubble hides all but one corner of this square.
    const ImVec2 middle = tip->x < ImGui::GetWindowPos().x
                              ? ImVec2(tip->x + ui::em(0.625F), tip->y)
                              : ImVec2(tip->x, tip->y + ui::em(0.625F));
    list.AddNgonFilled(middle, ui::em(0.625F), theme::primary, 4);
    list.PopClipRect();
  }
  ui::text(words, theme::on_primary);
  ui::mark("hint " + id);
  ImGui::End();
}

std::optional<Point> middle_of_mark(const std::string& name) {
  if (!ui::marks().contains(name)) return std::nullopt;
  const Rect rect = ui::marks().at(name);
  return Point{rect.x + rect.width / 2.0, rect.y + rect.height / 2.0};
}

}  // namespace

void draw_hints(const std::set<std::string>& left, Rect picture, const std::string& palette_key) {
  const float gap = ui::em(0.5F);
  const ImVec2 corner(picture.x, picture.y);
  if (left.contains("move")) {
    draw_bubble("move", "Drag to move, and scroll to zoom",
                {corner.x + picture.width / 2.F, corner.y + picture.height * 0.35F}, {0.5F, 0.5F});
  }
  if (const auto button = middle_of_mark("Surprise me"); button && left.contains("explore")) {
    const auto y = static_cast<float>(button->y);
    draw_bubble("explore", "Start from a fine place, or be surprised", {corner.x + gap, y},
                {0, 0.5F}, ImVec2(corner.x, y));
  }
  if (const auto button = middle_of_mark("toolbar/Command palette");
      button && left.contains("palette")) {
    const float right = corner.x + picture.width - gap;
    draw_bubble("palette", "Find anything by name, with " + palette_key, {right, corner.y + gap},
                {1, 0},
                ImVec2(std::min(static_cast<float>(button->x), right - ui::em()), corner.y));
  }
}

}  // namespace mscope
