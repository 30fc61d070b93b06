#include "app/ui/colour/variations_dialog.h"

namespace mscope {

namespace {

constexpr size_t variation_count = 8;

const char* trait_name(Trait trait) {
  return trait == Trait::colours ? "Colours" : trait == Trait::light ? "Light" : "Formula";
}

const char* boldness_name(Boldness boldness) {
  return boldness == Boldness::a_little ? "A little" : "A lot";
}

/// As wide as three rows of thumbnails have the height for, beside the controls and the bars.
float variations_width_in_ems() {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float by_height = (screen.y / ui::em() - 15) * thumbnail_size.width / thumbnail_size.height;
  return std::clamp(by_height, 20.F, 64.F);
}

}  // namespace

void VariationsDialog::draw_controls() {
  const Location& location = navigation_.location();
  ui::choice("Vary", wanted_.trait, std::array{Trait::colours, Trait::light, Trait::formula},
             trait_name,
             "The palette and patterns; the edges and relief; or the formula's parameters",
             [&](const Trait& trait) { return why_cannot_vary(location, trait); });
  ui::choice("By", wanted_.boldness, std::array{Boldness::a_little, Boldness::a_lot}, boldness_name,
             "How far the variations stray from the picture in the middle");
}

void VariationsDialog::offer() {
  wanted_.location = navigation_.location();
  if (!why_cannot_vary(wanted_.location, wanted_.trait).empty()) wanted_.trait = Trait::colours;
  // A drag changes the picture in every frame, so new offers wait for its end.
  if (offered_ != wanted_ && (!offered_ || (navigation_.committed() && !navigation_.moving()))) {
    offered_ = wanted_;
    Dice dice(std::hash<std::string>()(location_to_text(wanted_.location)) + wanted_.round);
    variations_ = vary(wanted_.location, wanted_.trait, wanted_.boldness, variation_count, dice);
  }
  std::vector<Location> locations{offered_->location};
  for (const Variation& variation : variations_) locations.push_back(variation.location);
  thumbnails_.update(locations, panes_.first());
}

void VariationsDialog::draw_grid() {
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {ui::em(0.2F), ui::em(0.2F)});
  if (!variations_.empty() &&
      ImGui::BeginTable("variations", 3, ImGuiTableFlags_SizingStretchSame)) {
    for (size_t i = 0; i < variations_.size(); ++i) {
      if (i == variation_count / 2) {
        ImGui::TableNextColumn();
        if (draw_tile("present picture", offered_->location.colouring.palette,
                      [&] { return thumbnails_.at(0); }))
          ++wanted_.round;
        ui::tip("The present picture. Click for others.");
        ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                            theme::text, ImGui::GetStyle().FrameRounding, 0,
                                            ui::em(0.15F));
      }
      ImGui::TableNextColumn();
      const auto& [location, changes] = variations_[i];
      const bool taken = draw_tile(fmt::format("variation {}", i + 1), location.colouring.palette,
                                   [&] { return thumbnails_.at(i + 1); });
      ui::tip(changes);
      if (!taken) continue;
      if (offered_->trait == Trait::formula) {
        notices_.attempt([&] { navigation_.go_to(location.view); });
      } else {
        navigation_.recolour(location.colouring);
      }
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
}

bool VariationsDialog::draw() {
  const bool open = ui::begin_dialog("Variations", variations_width_in_ems());
  draw_controls();
  offer();
  draw_grid();
  if (const std::string why = why_cannot_vary(wanted_.location, wanted_.trait); !why.empty())
    ui::paragraph(why, theme::amber);
  if (!thumbnails_.problem().empty())
    ui::paragraph(as_sentence(thumbnails_.problem()), theme::amber);
  const float half = ui::share_of_line(2);
  ImGui::BeginDisabled(!navigation_.can_go_back());
  if (ui::button("Undo##", "Back to the picture before (Ctrl+Z)", half)) navigation_.back();
  ui::mark("Undo variation");
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (ui::button("Show others", "Eight more variations of the same picture", half)) ++wanted_.round;
  ImGui::End();
  return open;
}

}  // namespace mscope
