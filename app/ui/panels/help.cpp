#include "app/ui/panels/parts.h"
#include "app/ui/shortcuts.h"

namespace mscope {

bool draw_help() {
  constexpr float column_ems = 18.5F;
  const auto& groups = shortcut_groups();
  const int columns =
      std::clamp(static_cast<int>(ImGui::GetIO().DisplaySize.x / ui::em(column_ems + 1)), 1, 3);
  const bool open = ui::begin_dialog("Keys and gestures", column_ems * columns + 1);
  if (ImGui::BeginTable("groups", columns, ImGuiTableFlags_SizingStretchSame)) {
    for (size_t i = 0; i < groups.size(); ++i) {
      if (i % (groups.size() / columns) == 0) ImGui::TableNextColumn();
      ui::text(groups[i].title, ink::accent);
      for (const Shortcut& shortcut : groups[i].shortcuts) {
        const float start = ImGui::GetCursorPosX();
        ui::text(shortcut.keys);
        ImGui::SameLine();
        ImGui::SetCursorPosX(start + ui::em(5.2F));
        ui::text(shortcut.meaning, ink::dim);
      }
      ImGui::Dummy({0, ui::em(0.3F)});
    }
    ImGui::EndTable();
  }
  ImGui::End();
  return open;
}

}  // namespace mscope
