#include "app/ui/widgets/keyboard_focus.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "app/ui/window/frame_pacer.h"

namespace mscope::ui {

namespace {

struct TabStop {
  ImGuiID item = 0;
  ImGuiID window = 0;
};

std::vector<std::string> offered_now;
std::vector<std::string> offered_before;
std::string keyboard_holder;

std::vector<TabStop> stops_now;
std::vector<TabStop> stops_before;
/// Recognises the control that is to get the keyboard. It is forgotten if that is not drawn soon.
std::function<bool(const TabStop&, std::string_view name)> wanted_stop;
int last_frame_wanted = 0;

void want_stop(decltype(wanted_stop) is_it) {
  wanted_stop = std::move(is_it);
  last_frame_wanted = ImGui::GetFrameCount() + 3;
  wake_window();
}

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
  } else {
    give_keyboard_to(*next);
  }
}

void give_keyboard_to(const std::string& window, const std::string& control) {
  keyboard_holder = window;
  want_stop([id = ImHashStr(window.c_str()), control](const TabStop& stop, std::string_view name) {
    // The buttons of a choice are named "LABEL/NAME".
    return stop.window == id && (control.empty() || name.substr(0, name.find('/')) == control);
  });
}

bool return_keyboard_to_picture() { return !std::exchange(keyboard_holder, "").empty(); }

bool window_has_keyboard() { return !keyboard_holder.empty(); }

void note_tab_stop(std::string_view name) {
  ImGuiWindow* window = ImGui::GetCurrentWindow();
  const TabStop stop{ImGui::GetItemID(), window->RootWindow->ID};
  const int flags = ImGui::GetItemFlags() | GImGui->CurrentItemFlags;
  if (stop.item == 0 || (flags & (ImGuiItemFlags_Disabled | ImGuiItemFlags_NoNav)) != 0 ||
      (!stops_now.empty() && stops_now.back().item == stop.item))
    return;
  stops_now.push_back(stop);
  if (!wanted_stop || !wanted_stop(stop, name)) return;
  wanted_stop = nullptr;
  ImGui::FocusWindow(window);
  ImGui::SetFocusID(stop.item, window);
  ImGui::ScrollToItem(ImGuiScrollFlags_KeepVisibleEdgeY);
  show_highlight(true);
}

void highlight_next_control() {
  want_stop([](const TabStop&, std::string_view) { return true; });
}

void go_to_tab_stop(int step) {
  if (GImGui->NavWindow == nullptr) return;
  std::vector<TabStop> stops = stops_before;
  std::erase_if(stops, [window = GImGui->NavWindow->RootWindow->ID](const TabStop& stop) {
    return stop.window != window;
  });
  const auto count = std::ssize(stops);
  if (count == 0) return;
  const auto at = std::ranges::find(stops, GImGui->NavId, &TabStop::item) - stops.begin();
  ImGui::ClearActiveID();  // This finishes an edit.
  want_stop([item = stops[at == count ? 0 : (at + step + count) % count].item](
                const TabStop& stop, std::string_view) { return stop.item == item; });
}

bool keyboard_is_on_item() { return ImGui::GetIO().NavVisible && ImGui::IsItemFocused(); }

void update_keyboard_focus() {
  offered_before = std::exchange(offered_now, {});
  stops_before = std::exchange(stops_now, {});
  if (ImGui::GetFrameCount() > last_frame_wanted) wanted_stop = nullptr;
  if (wanted_stop) return wake_window();
  if (ImGui::IsMouseClicked(0) || std::ranges::count(offered_before, keyboard_holder) == 0)
    keyboard_holder.clear();
  // A highlight that stayed would promise keys that now move the picture.
  if ((ImGui::GetIO().ConfigFlags & ImGuiConfigFlags_NavEnableKeyboard) != 0) return;
  show_highlight(false);
}

}  // namespace mscope::ui
