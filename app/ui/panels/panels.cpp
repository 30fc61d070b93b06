#include "app/ui/panels/panels.h"

#include "app/ui/panels/compare_dialog.h"
#include "app/ui/panels/export_dialog.h"
#include "app/ui/panels/file_browser.h"
#include "app/ui/panels/gradient_editor.h"
#include "app/ui/panels/parts.h"
#include "app/ui/panels/place_section.h"
#include "app/ui/panels/places_dialog.h"

namespace mscope {

namespace {

float margin() { return std::round(ui::em(0.6F)); }
float panel_width() { return std::round(ui::em(19.5F)); }
float status_height() { return ui::em(2.4F); }

void draw_toolbar(Explorer& explorer) {
  const float square = ui::em(1.8F);
  action_button(explorer, "Home", "The whole set (Home)", act::home);
  ImGui::SameLine();
  ImGui::BeginDisabled(!explorer.journey.can_go_back());
  action_button(explorer, "←##", "Back (Ctrl+Z)", act::back, square);
  ui::mark("Back");
  ImGui::EndDisabled();
  ImGui::SameLine();
  ImGui::BeginDisabled(!explorer.journey.can_go_forward());
  action_button(explorer, "→##", "Forward (Ctrl+Y)", act::forward, square);
  ui::mark("Forward");
  ImGui::EndDisabled();
  ImGui::SameLine();
  action_button(explorer, "Save Picture", "Save what you see, without the panel (Ctrl+S)",
                act::ask_to_save_picture,
                ui::share_of_line(1) - square - ImGui::GetStyle().ItemSpacing.x);
  ImGui::SameLine();
  action_button(explorer, "?", "The keys and gestures (F1)", opener(Dialog::help), square);
}

bool section(Explorer& explorer, const char* title) {
  auto& open_sections = explorer.preferences.open_sections;
  const bool open = ui::fold(title, open_sections.contains(title));
  if (open) {
    open_sections.insert(title);
  } else {
    open_sections.erase(title);
  }
  return open;
}

}  // namespace

struct Panels::Parts {
  PlaceSection place;
  GradientEditor gradient;
  PlacesDialog places;
  CompareDialog compare;
  ExportDialog exporting;
  FileBrowser browser;
};

Panels::Panels() : parts_(std::make_unique<Parts>()) {}
Panels::~Panels() = default;

Rect Panels::picture_area(const Explorer& explorer) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const Rect whole(0, 0, screen.x, screen.y);
  const int left = panel_width() + 2 * margin();
  const bool beside = explorer.preferences.panel_visible && explorer.stage.side_by_side.size() > 1;
  return beside && left < whole.width / 2 ? Rect{left, 0, whole.width - left, whole.height} : whole;
}

void Panels::draw(Explorer& explorer, const Navigator& navigator, bool with_notices) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const bool visible = explorer.preferences.panel_visible;
  draw_markers(explorer, navigator);
  if (visible) {
    draw_side_panel(explorer);
    if (explorer.stage.panes().size() > 1) {
      draw_pane_labels(explorer);
    } else {
      draw_status_line(explorer);
    }
  }
  if (visible || with_notices) {
    const float left = visible && screen.x > 2 * panel_width() ? panel_width() + margin() : 0;
    draw_messages(explorer, {(left + screen.x) / 2, screen.y - status_height() - margin()},
                  screen.x - left - 2 * margin(), visible);
  }
  if (explorer.dialog != Dialog::poster && explorer.dialog != Dialog::video)
    parts_->exporting.rest();
  if (!parts_->browser.draw(explorer)) draw_dialog(explorer);
}

void Panels::draw_side_panel(Explorer& explorer) {
  const float tallest = ImGui::GetIO().DisplaySize.y - status_height() - 2 * margin();
  ImGui::SetNextWindowSizeConstraints({panel_width(), 0},
                                      {panel_width(), std::max(tallest, ui::em(3))});
  ui::begin_overlay("panel", {margin(), margin()}, {0, 0}, ImGuiWindowFlags_NoBringToFrontOnFocus);
  draw_toolbar(explorer);
  if (section(explorer, "Place")) parts_->place.draw(explorer);
  if (section(explorer, "Colour")) draw_colour_section(explorer);
  if (section(explorer, "Find")) draw_find_section(explorer);
  if (section(explorer, "Devices")) draw_devices_section(explorer);
  if (section(explorer, "Files")) draw_files_section(explorer);
  if (section(explorer, "Window")) draw_window_section(explorer);
  ImGui::End();
}

void Panels::draw_dialog(Explorer& explorer) {
  const auto stays_open = [&] {
    switch (explorer.dialog) {
      case Dialog::help:
        return draw_help();
      case Dialog::places:
        return parts_->places.draw(explorer);
      case Dialog::gradient:
        return parts_->gradient.draw(explorer);
      case Dialog::doctor:
        return draw_doctor(explorer);
      case Dialog::compare:
        return parts_->compare.draw(explorer);
      case Dialog::poster:
        return parts_->exporting.draw_poster(explorer);
      case Dialog::video:
        return parts_->exporting.draw_video(explorer);
      case Dialog::quit:
        return draw_quit_question(explorer);
      case Dialog::none:
        break;
    }
    return false;
  };
  if (!stays_open()) explorer.dialog = Dialog::none;
}

}  // namespace mscope
