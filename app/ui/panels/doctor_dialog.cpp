#include "app/ui/panels/parts.h"

namespace mscope {

bool draw_doctor(Explorer& explorer) {
  const bool open = ui::begin_dialog("Doctor", 54, 38);
  const std::string diagnosis = explorer.stage.machine().diagnosis();
  ImGui::BeginChild("diagnosis", {0, -ImGui::GetFrameHeightWithSpacing()});
  ui::paragraph(diagnosis);
  ImGui::EndChild();
  if (ui::button("Copy for a bug report")) {
    ImGui::SetClipboardText(diagnosis.c_str());
    explorer.notices.tell("Copied the diagnosis.");
  }
  ImGui::End();
  return open;
}

}  // namespace mscope
