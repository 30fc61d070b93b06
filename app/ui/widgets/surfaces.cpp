#include "app/ui/widgets/surfaces.h"

#include <imgui_internal.h>

#include <algorithm>

#include "app/ui/widgets/keyboard_focus.h"
#include "app/ui/widgets/widgets.h"

namespace mscope::ui {

void begin_bar(const char* id, Rect rect, ImU32 colour, ImVec2 padding) {
  ImGui::SetNextWindowPos(ImVec2(rect.x, rect.y));
  ImGui::SetNextWindowSize(ImVec2(rect.width, rect.height));
  ImGui::PushStyleColor(ImGuiCol_WindowBg, colour);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  offer_keyboard_to(id);
  ImGui::Begin(id, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoFocusOnAppearing |
                   ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar(3);
  ImGui::PopStyleColor();
}

// A flattened region lets the arrow keys cross its edge.
void begin_scroller(const char* id, ImVec2 size, bool padded) {
#if IMGUI_VERSION_NUM >= 19090
  ImGui::BeginChild(
      id, size,
      ImGuiChildFlags_NavFlattened | (padded ? ImGuiChildFlags_AlwaysUseWindowPadding : 0));
#else
  ImGui::BeginChild(
      id, size, false,
      ImGuiWindowFlags_NavFlattened | (padded ? ImGuiWindowFlags_AlwaysUseWindowPadding : 0));
#endif
}

void begin_overlay(const char* id, ImVec2 at, ImVec2 pivot, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(at, ImGuiCond_Always, pivot);
  if ((flags & ImGuiWindowFlags_NoNav) == 0) offer_keyboard_to(id);
  ImGui::Begin(id, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
}

bool begin_dialog(const char* title, float width_in_ems, float height_in_ems) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float width = std::min(em(width_in_ems), screen.x - em());
  // It leaves the toolbar and the status bar clear.
  const float tallest = std::max(screen.y - em(5), em(4));
  const float height = std::min(em(height_in_ems), tallest);
  ImGui::SetNextWindowSizeConstraints({width, height}, {width, height > 0 ? height : tallest});
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2 + em(0.375F)}, ImGuiCond_Always,
                          {0.5F, 0.5F});
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.75F), em(0.5F)});
  bool open = true;
  ImGui::Begin(
      title, &open,
      ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  draw_shadow();
  return open;
}

void draw_shadow() {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImRect window = ImGui::GetCurrentWindow()->Rect();
  const int reach = static_cast<int>(em(0.5F));
  list.PushClipRectFullScreen();
  for (int ring = 1; ring <= reach; ++ring) {
    const float out = ring;
    const int strength = 56 * (reach + 1 - ring) * (reach + 1 - ring) / (reach * reach);
    list.AddRect({window.Min.x - out, window.Min.y - out}, {window.Max.x + out, window.Max.y + out},
                 IM_COL32(0, 0, 0, strength), ImGui::GetStyle().WindowRounding + out);
  }
  list.PopClipRect();
}

CardColumn::CardColumn(Rect picture)
    : foot_(picture.x + picture.width / 2.F, picture.y + picture.height - em(0.75F)),
      width_(std::clamp(picture.width - em(3), em(6), em(32))) {}

void CardColumn::add(std::string_view id, std::string_view words, ImU32 colour,
                     const std::function<void()>& controls) {
  const std::string name = fmt::format("card {}", id);
  begin_overlay(name.c_str(), foot_, {0.5F, 1},
                controls ? ImGuiWindowFlags_NoScrollbar : ImGuiWindowFlags_NoInputs);
  if (above_dialogs) ImGui::BringWindowToDisplayFront(ImGui::GetCurrentWindow());
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width_);
  text(words, colour);
  ImGui::PopTextWrapPos();
  mark(name);
  if (controls) controls();
  foot_.y -= ImGui::GetWindowHeight() + em(0.375F);
  ImGui::End();
}

}  // namespace mscope::ui
