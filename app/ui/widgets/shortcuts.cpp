#include "app/ui/widgets/shortcuts.h"

#include <algorithm>
#include <numeric>

#include "app/ui/widgets/widgets.h"

namespace mscope {

Shortcut key(const std::string& chord, const char* meaning, Action action) {
  return {chord, meaning, {{chord, std::move(action)}}};
}

const Action* find_action(std::span<const ShortcutGroup> groups, const InputEvent& event) {
  for (const std::string& chord : {event.chord(), event.chord_by_position()}) {
    for (const ShortcutGroup& group : groups) {
      for (const Shortcut& shortcut : group.shortcuts) {
        for (const auto& [bound, action] : shortcut.bindings) {
          if (bound == chord) return shortcut.repeats || !event.is_repeat() ? &action : nullptr;
        }
      }
    }
  }
  return nullptr;
}

bool draw_help_dialog(std::span<const ShortcutGroup> groups) {
  constexpr float column_ems = 19.5F;
  const int columns =
      std::clamp(static_cast<int>(ImGui::GetIO().DisplaySize.x / ui::em(column_ems + 1)), 1, 3);
  const bool open = ui::begin_dialog("Keys and gestures", column_ems * columns + 1);
  if (ImGui::BeginTable("groups", columns, ImGuiTableFlags_SizingStretchSame)) {
    const auto lines_in = [](const ShortcutGroup& group) { return group.shortcuts.size() + 1; };
    const size_t all =
        std::transform_reduce(groups.begin(), groups.end(), size_t{0}, std::plus(), lines_in);
    size_t drawn = 0;
    int column = -1;
    for (const ShortcutGroup& group : groups) {
      // A group goes in the column where its middle would fall if all columns were equally long.
      const auto wanted = static_cast<int>((drawn + lines_in(group) / 2) * columns / all);
      for (; column < wanted; ++column) ImGui::TableNextColumn();
      drawn += lines_in(group);
      ui::text(group.title, theme::accent);
      for (const Shortcut& shortcut : group.shortcuts) {
        const float start = ImGui::GetCursorPosX();
        ui::text(shortcut.keys);
        ImGui::SameLine();
        ImGui::SetCursorPosX(start + ui::em(5.8F));
        ui::text(shortcut.meaning, theme::dim);
      }
      ImGui::Dummy({0, ui::em(0.3F)});
    }
    ImGui::EndTable();
  }
  ImGui::End();
  return open;
}

}  // namespace mscope
