#include "app/ui/frame/side_panel.h"

#include <algorithm>

#include "app/ui/frame/layout.h"
#include "app/ui/widgets/keyboard_focus.h"
#include "app/ui/widgets/widgets.h"

namespace mscope {

namespace {

float tabs_height() { return std::round(ui::em(2.875F)); }
float edge_width() { return std::round(ui::em(0.25F)); }

}  // namespace

const Tab& SidePanel::chosen_tab() const {
  const auto found = std::ranges::find(tabs_, preferences_.tab, &Tab::title);
  return found == tabs_.end() ? tabs_.front() : *found;
}

bool SidePanel::shows(std::string_view title) const {
  return preferences_.panel_visible && preferences_.side_panel &&
         dialogs_.page_title() == nullptr && chosen_tab().title == title;
}

void SidePanel::show(const std::string& title, const std::string& control) {
  preferences_.panel_visible = preferences_.side_panel = true;
  preferences_.tab = title;
  dialogs_.close();
  if (!control.empty()) ui::give_keyboard_to(window_name, control);
}

void SidePanel::widen(double ems) {
  const double most = std::max(ImGui::GetIO().DisplaySize.x * 0.6 / ui::em(), least_panel_width);
  preferences_.panel_width = std::clamp(preferences_.panel_width + ems, least_panel_width, most);
}

void SidePanel::draw_tabs(Rect rect) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float bottom = rect.y + tabs_height();
  list.AddRectFilled(ImVec2(rect.x, rect.y), ImVec2(rect.x + rect.width, bottom), theme::bar);
  const float inner = rect.width - 2 * edge_width();
  const ImVec2 size{std::floor(inner / static_cast<float>(tabs_.size())), tabs_height()};
  ImVec2 corner(rect.x + edge_width(), rect.y);
  for (const Tab& tab : tabs_) {
    const bool is_shown = shows(tab.title);
    const float middle = corner.x + size.x / 2;
    if (is_shown) {
      list.AddRectFilled(corner, {corner.x + size.x, bottom}, theme::surface, ui::em(0.375F),
                         ImDrawFlags_RoundCornersTop);
    }
    ImGui::SetCursorScreenPos(corner);
    if (ui::flat_button(("##" + tab.title).c_str(), size, false)) show(tab.title);
    ui::mark("tab " + tab.title);
    ui::tip(fmt::format("{} ({})", tab.help, tab.key));
    const ImU32 colour = is_shown ? theme::accent : theme::dim;
    draw_icon(tab.icon, {middle, corner.y + ui::em()}, colour);
    ui::draw_small_text(tab.title, {middle, corner.y + ui::em(2.125F)}, {0.5F, 0.5F}, colour);
    corner.x += size.x;
  }
}

void SidePanel::draw_page() {
  ImGui::AlignTextToFramePadding();
  ui::text(dialogs_.page_title(), theme::accent);
  ImGui::SameLine(0, 0);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ui::share_of_line(1) - ImGui::GetFrameHeight());
  const bool closed = ui::icon_button("Close the page", icons::cross, "Close (Esc)");
  dialogs_.draw();
  if (closed) dialogs_.close();
}

void SidePanel::draw_edge(Rect rect) {
  const float right = rect.x + rect.width;
  ImGui::SetCursorScreenPos(ImVec2(right - edge_width(), rect.y));
  ImGui::InvisibleButton("edge", ImVec2(edge_width(), std::max(rect.height, 1)));
  ui::mark_area("panel edge");
  if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
  ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                            theme::accent);
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(0, 1)) return;
  const double wanted = (ImGui::GetIO().MousePos.x + edge_width() / 2 - rect.x) / ui::em();
  widen(wanted - preferences_.panel_width);
}

void SidePanel::draw(Rect rect) {
  const char* page = dialogs_.page_title();
  // An open dialog has the keyboard, so the panel must be the window that gets the keys.
  if (std::exchange(last_page_, page) != page && page != nullptr) ImGui::SetNextWindowFocus();
  if (rect.width == 0) return;
  ui::begin_bar(window_name, rect, theme::surface, {});
  draw_tabs(rect);
  page = dialogs_.page_title();
  ImGui::SetCursorScreenPos(ImVec2(rect.x, rect.y + tabs_height()));
  ui::begin_scroller(page != nullptr ? page : chosen_tab().title.c_str(), {-edge_width(), 0}, true);
  page != nullptr ? draw_page() : chosen_tab().draw();
  ImGui::EndChild();
  draw_edge(rect);
  ImGui::End();
}

}  // namespace mscope
