#include "app/ui/panels/place_section.h"

#include <imgui_stdlib.h>

#include "base/error.h"

namespace mscope {

void PlaceSection::draw(Explorer& explorer) {
  if (explorer.view() != shown_) {
    for (auto& [field, entry] : entries_) entry.problem.clear();
    shown_ = explorer.view();
  }
  const auto coordinate = [](const char* part, const Decimal& number) {
    return fmt::format("The centre's {} part, {} characters long. Click to edit or copy all of it.",
                       part, count_text(std::ssize(number.text())));
  };
  draw_field(explorer, Field::re, "Re", coordinate("real", shown_.re));
  draw_field(explorer, Field::im, "Im", coordinate("imaginary", shown_.im));
  draw_field(explorer, Field::zoom, "Zoom", "2 divided by the radius. Type 1e100, say.");
  draw_field(explorer, Field::radius, "Radius", "Half the picture's height.");
  draw_field(explorer, Field::rotation, "Rotation",
             "In degrees. Ctrl+drag or [ and ] turn the picture.");
  const int64_t limit = explorer.stage.first().status().limit;
  draw_field(explorer, Field::iterations, "Iterations",
             "The limit. Leave it empty, and it follows the picture. I doubles it.",
             limit > 0 && !shown_.iterations ? "auto: " + count_text(limit) : "auto");
  if (shown_.julia) {
    draw_field(explorer, Field::julia_re, "Julia re",
               "The real part of this Julia set's constant.");
    draw_field(explorer, Field::julia_im, "Julia im", "The imaginary part of its constant.");
  }
}

void PlaceSection::draw_field(Explorer& explorer, Field field, const char* label,
                              const std::string& explanation, const std::string& hint) {
  Entry& entry = entries_[field];
  const std::string current = field_text(explorer.view(), field);
  if (!entry.editing && entry.problem.empty()) entry.text = current;

  ui::caption(label);
  ImGui::PushStyleColor(ImGuiCol_Text, entry.problem.empty() ? ink::text : ink::amber);
  const bool entered = ImGui::InputTextWithHint(fmt::format("##{}", label).c_str(), hint.c_str(),
                                                &entry.text, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleColor();
  if (entered) entry.problem.clear();
  entry.editing = ImGui::IsItemActive();
  const bool finished = ImGui::IsItemDeactivatedAfterEdit();
  ui::mark(label);
  ui::tip(explanation);

  if (finished && entry.text != current) {
    try {
      act::go_to(explorer,
                 {with_field(explorer.view(), field, entry.text), explorer.journey.colouring()});
    } catch (const InputError& error) {
      entry.problem = error.what();
    }
  }
  if (!entry.problem.empty()) {
    ui::paragraph(entry.problem, ink::amber);
    ui::mark("refused: " + entry.problem);
  }
}

}  // namespace mscope
