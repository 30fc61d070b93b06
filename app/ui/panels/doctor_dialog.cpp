#include "app/ui/panels/parts.h"
#include "io/text.h"

namespace mscope {

namespace {

/// The text is laid out for a terminal, so a run of spaces leads to a column.
void draw_in_columns(std::string_view text) {
  const float margin = ImGui::GetCursorPosX();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui::em(0.5F), ui::em(0.15F)});
  for (const std::string_view line : split(text, "\n")) {
    const bool heading = !line.starts_with(' ');
    if (heading) ImGui::Dummy({0, ui::em(0.2F)});
    for (size_t at = line.find_first_not_of(' '); at != std::string_view::npos;) {
      const size_t end = line.find("  ", at);
      const size_t next = line.find_first_not_of(' ', end);
      const bool last = next == std::string_view::npos;
      ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), margin + ui::em(0.5F) * at));
      ui::paragraph(line.substr(at, end - at), heading ? ink::accent : last ? ink::text : ink::dim);
      if (!last) ImGui::SameLine();
      at = next;
    }
  }
  ImGui::PopStyleVar();
}

}  // namespace

bool draw_doctor(Explorer& explorer) {
  const bool open = ui::begin_dialog("Doctor", 54, 38);
  const std::string diagnosis = explorer.stage.machine().diagnosis();
  ImGui::BeginChild("diagnosis", {0, -ImGui::GetFrameHeightWithSpacing()});
  draw_in_columns(diagnosis);
  ImGui::EndChild();
  if (ui::button("Copy for a bug report")) {
    ImGui::SetClipboardText(diagnosis.c_str());
    explorer.notices.tell("Copied the diagnosis.");
  }
  ImGui::End();
  return open;
}

}  // namespace mscope
