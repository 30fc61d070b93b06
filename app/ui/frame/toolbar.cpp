#include "app/ui/frame/toolbar.h"

#include <algorithm>

#include "app/ui/widgets/keyboard_focus.h"

namespace mscope {

namespace {

float tool_side() { return std::round(ui::em(1.875F)); }

/// Lets the next popup hang from the last item.
void hang_from_item() {
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + ui::em(0.25F)});
}

}  // namespace

void Toolbar::press(const std::string& chord) {
  const size_t count = commands_.groups.size();
  if (menu_takes_arrows_ && (chord == "Left" || chord == "Right"))
    menu_by_keyboard_ = (open_menu_ + (chord == "Right" ? 1 : count - 1)) % count;
}

void Toolbar::draw_submenu(const std::string& title, const std::function<void()>& draw_contents) {
  const bool is_open = ImGui::BeginMenu(title.c_str());
  if (is_open) {
    ui::draw_shadow();
    draw_contents();
    ImGui::EndMenu();
  }
  ui::mark("menu/" + title);
  if (is_open || ui::keyboard_is_on_item()) menu_takes_arrows_ = false;
}

void Toolbar::draw_item(const ui::Command& command) {
  if (ImGui::MenuItem(command.name.c_str(), command.key().c_str(), command.on(), command.enabled()))
    picked_ = &command;
  ui::mark("menu/" + command.full_name());
  ui::tip(command.help);
}

void Toolbar::draw_items(const ui::CommandGroup& group) {
  // This keeps each key clear of the longest name.
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui::em(), ImGui::GetStyle().ItemSpacing.y});
  for (auto first = group.commands.begin(); first != group.commands.end();) {
    if (first->family.empty()) {
      draw_item(*first++);
      continue;
    }
    const auto end = std::find_if(first, group.commands.end(), [&](const ui::Command& command) {
      return command.family != first->family;
    });
    draw_submenu(first->family, [&] {
      std::for_each(first, end, [&](const ui::Command& command) { draw_item(command); });
    });
    first = end;
  }
  ImGui::PopStyleVar();
}

void Toolbar::draw_menu_titles() {
  const std::vector<ui::CommandGroup>& groups = commands_.groups;
  const bool is_open = ImGui::IsPopupOpen("menu");
  ImVec2 corner;
  for (size_t i = 0; i < groups.size(); ++i) {
    const std::string& title = groups[i].title;
    const ImVec2 size{ImGui::CalcTextSize(title.c_str()).x + ui::em(), tool_side()};
    const bool pressed = ui::flat_button(title.c_str(), size, is_open && i == open_menu_);
    ui::mark("menu/" + title);
    // While a menu is open, pointing at another's title opens that one.
    const bool pointed = is_open && i != open_menu_ && ImGui::GetIO().MouseDelta.x != 0 &&
                         ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenBlockedByPopup);
    if (pressed || pointed || menu_by_keyboard_ == i) {
      open_menu_ = i;
      ImGui::OpenPopup("menu");
    }
    if (i == open_menu_)
      corner = {ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + ui::em(0.25F)};
    ImGui::SameLine(0, 0);
  }
  ImGui::SetNextWindowPos(corner);
  if (!ImGui::BeginPopup("menu")) return;
  ui::draw_shadow();
  menu_takes_arrows_ = true;
  if (menu_by_keyboard_) ui::highlight_next_control();
  ImGui::PushID(static_cast<int>(open_menu_));
  draw_items(groups[open_menu_]);
  ImGui::PopID();
  ImGui::EndPopup();
}

void Toolbar::draw_menu_button() {
  const bool pressed = ui::icon_button("toolbar/Menus", icons::menu,
                                       commands_.named("Menus").explanation(), false, tool_side());
  if (pressed || menu_by_keyboard_) ImGui::OpenPopup("menus");
  hang_from_item();
  if (ImGui::BeginPopup("menus")) {
    ui::draw_shadow();
    if (menu_by_keyboard_) ui::highlight_next_control();
    for (const ui::CommandGroup& group : commands_.groups)
      draw_submenu(group.title, [&] { draw_items(group); });
    ImGui::EndPopup();
  }
  ImGui::SameLine(0, 0);
}

void Toolbar::draw_icons(float right) {
  for (const ui::CommandGroup& group : commands_.groups) {
    float gap = ui::em(0.75F);
    for (const ui::Command& command : group.commands) {
      if (command.icon.strokes == nullptr) continue;
      const ImVec2 at = ImGui::GetCursorScreenPos();
      if (at.x + gap + tool_side() > right) return;
      if (gap > 0) {
        const float x = std::round(at.x + gap / 2);
        ImGui::GetWindowDrawList()->AddLine({x, at.y + ui::em(0.375F)},
                                            {x, at.y + tool_side() - ui::em(0.375F)}, theme::line);
      }
      ImGui::SetCursorScreenPos({at.x + std::exchange(gap, 0), at.y});
      ImGui::BeginDisabled(!command.enabled());
      const std::string key = command.keys.empty() ? "" : " (" + command.key() + ")";
      if (ui::icon_button("toolbar/" + command.name, command.icon,
                          command.name + key + "\n" + command.help, command.on(), tool_side()))
        picked_ = &command;
      ImGui::EndDisabled();
      ImGui::SameLine(0, 0);
    }
  }
}

void Toolbar::draw_palette_button(float width) {
  const ui::Command& command = commands_.named("Command palette");
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float middle = corner.y + tool_side() / 2;
  ImGui::PushStyleColor(ImGuiCol_Button, theme::field);
  if (ImGui::Button("##palette", {width, tool_side()})) picked_ = &command;
  ImGui::PopStyleColor();
  ui::mark("toolbar/" + command.name);
  ui::tip(command.explanation());
  draw_icon(icons::search, {corner.x + tool_side() / 2, middle}, theme::dim);
  if (width == tool_side()) return;
  ImGui::GetWindowDrawList()->AddText({corner.x + tool_side(), middle - ui::em(0.5F)}, theme::dim,
                                      command.name.c_str());
  ui::draw_key(command.key(), {corner.x + width - ui::em(0.375F), middle});
}

void Toolbar::draw(Rect rect) {
  const float margin = std::floor((rect.height - tool_side()) / 2);
  ui::begin_bar("toolbar", rect, theme::bar, {margin, margin});
  // A narrower window folds the menus into one button, and then shortens the palette's.
  const float ems = rect.width / ui::em();
  menu_takes_arrows_ = false;
  ems >= 76 ? draw_menu_titles() : draw_menu_button();
  menu_by_keyboard_.reset();
  const float palette_width = ems >= 48 ? ui::em(12.75F) : tool_side();
  const float palette_left = rect.width - margin - palette_width;
  draw_icons(palette_left);
  ImGui::SetCursorPosX(palette_left);
  draw_palette_button(palette_width);
  ImGui::End();
  if (const ui::Command* command = std::exchange(picked_, nullptr)) commands_.run(*command);
}

}  // namespace mscope
