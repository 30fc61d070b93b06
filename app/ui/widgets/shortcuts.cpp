#include "app/ui/widgets/shortcuts.h"

#include <algorithm>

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
  constexpr float column_ems = 18.5F;
  const int columns =
      std::clamp(static_cast<int>(ImGui::GetIO().DisplaySize.x / ui::em(column_ems + 1)), 1, 3);
  const bool open = ui::begin_dialog("Keys and gestures", column_ems * columns + 1);
  if (ImGui::BeginTable("groups", columns, ImGuiTableFlags_SizingStretchSame)) {
    for (size_t i = 0; i < groups.size(); ++i) {
      if (i % (groups.size() / columns) == 0) ImGui::TableNextColumn();
      ui::text(groups[i].title, theme::accent);
      for (const Shortcut& shortcut : groups[i].shortcuts) {
        const float start = ImGui::GetCursorPosX();
        ui::text(shortcut.keys);
        ImGui::SameLine();
        ImGui::SetCursorPosX(start + ui::em(5.2F));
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
