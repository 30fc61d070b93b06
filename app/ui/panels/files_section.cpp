#include "app/ui/panels/parts.h"

namespace mscope {

void draw_files_section(Explorer& explorer) {
  const float half = ui::share_of_line(2);
  action_button(
      explorer, "Open",
      "A location (.toml, .kfr, .f3.toml, or a picture with one inside) or a palette (.kfp, "
      ".map, .gpl). You can also drop it on the window. (Ctrl+O)",
      act::ask_to_open, half);
  ImGui::SameLine();
  action_button(explorer, "Save location",
                "For this program, Kalles Fraktaler or Fraktaler 3 (Ctrl+L)",
                act::ask_to_save_location, half);
  action_button(explorer, "Copy location", "As text, with every digit (Ctrl+C)", act::copy_location,
                half);
  ImGui::SameLine();
  action_button(explorer, "Paste location", "Also reads the text of a .kfr or .f3.toml (Ctrl+V)",
                act::paste_location, half);
  action_button(explorer, "Poster", "This view at any size", opener(Dialog::poster), half);
  ImGui::SameLine();
  action_button(explorer, "Video", "A zoom from the whole set to this view", opener(Dialog::video),
                half);
}

bool draw_quit_question(Explorer& explorer) {
  bool open = ui::begin_dialog("Quit?", 22) && !explorer.exports.jobs.empty();
  for (const Exports::Job& job : explorer.exports.jobs) {
    ui::paragraph(job.output.filename().string() + " is not finished.");
  }
  const float half = ui::share_of_line(2);
  if (ui::lit_button("Keep working", true, {}, half)) open = false;
  ImGui::SameLine();
  if (ui::button("Quit anyway", "A video resumes when you make it again; a poster starts over.",
                 half)) {
    explorer.quitting = true;
  }
  ImGui::End();
  return open;
}

}  // namespace mscope
