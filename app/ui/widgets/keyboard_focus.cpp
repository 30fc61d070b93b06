#include "app/ui/widgets/keyboard_focus.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace mscope::ui {

namespace {

std::vector<std::string> offered_now;
std::vector<std::string> offered_before;
std::string keyboard_holder;

void show_highlight(bool shown) {
#if IMGUI_VERSION_NUM >= 19140
  ImGui::SetNavCursorVisible(shown);
#else
  GImGui->NavDisableHighlight = !shown;
#endif
}

}  // namespace

void offer_keyboard_to(const char* window) { offered_now.emplace_back(window); }

void pass_keyboard_on() {
  auto next = std::ranges::find(offered_before, keyboard_holder);
  next = next == offered_before.end() ? offered_before.begin() : next + 1;
  if (next == offered_before.end()) {
    return_keyboard_to_picture();
    return;
  }
  keyboard_holder = *next;
  ImGuiWindow* window = ImGui::FindWindowByName(keyboard_holder.c_str());
  ImGui::FocusWindow(window);
  ImGui::NavInitWindow(window, true);
  show_highlight(true);
}

bool return_keyboard_to_picture() { return !std::exchange(keyboard_holder, "").empty(); }

bool overlay_has_keyboard() { return !keyboard_holder.empty(); }

bool keyboard_is_on_item() { return ImGui::GetIO().NavVisible && ImGui::IsItemFocused(); }

void update_keyboard_focus() {
  offered_before = std::exchange(offered_now, {});
  if (ImGui::IsMouseClicked(0) || std::ranges::count(offered_before, keyboard_holder) == 0)
    keyboard_holder.clear();
  // A highlight that stayed would promise keys that now move the picture.
  if ((ImGui::GetIO().ConfigFlags & ImGuiConfigFlags_NavEnableKeyboard) != 0) return;
  show_highlight(false);
}

}  // namespace mscope::ui
