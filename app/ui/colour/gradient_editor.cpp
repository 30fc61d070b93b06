#include "app/ui/colour/gradient_editor.h"

#include <algorithm>

#include "base/text.h"
#include "io/formats.h"

namespace mscope {

bool GradientEditor::draw() {
  Colouring colouring = navigation_.colouring();
  Palette& palette = colouring.palette;
  selected_ = std::min(selected_, palette.stops.size() - 1);

  ui::caption("Name");
  name_.draw("Name", palette.name, "Edits are kept among your palettes, under this name", {},
             [&](const std::string& name) { palette.name = shelf_.checked_name(name, palette); });
  draw_bar(palette);
  ui::paragraph("Click the bar to add a stop, and drag a stop to move it.", theme::dim);
  draw_stop(palette);
  ui::heading("The set itself");
  ui::caption("Interior");
  ui::colour_button("Interior", colouring.interior);
  const bool keep = draw_file_buttons(palette);

  const Palette& before = navigation_.colouring().palette;
  if (keep || palette != before) palette = shelf_.keep_edit(before, palette);
  navigation_.adjust(colouring);
  return true;
}

bool GradientEditor::draw_file_buttons(const Palette& palette) {
  bool keep = false;
  const float half = ui::share_of_line(2);
  if (shelf_.is_own(palette)) {
    if (ui::button("Delete", "Remove it from your palettes", half))
      notices_.attempt([&] { shelf_.remove(palette); });
  } else {
    keep = ui::button("Keep", "Add it to your palettes", half);
  }
  ImGui::SameLine();
  if (!ui::button("Export", "For GIMP, Ultra Fractal, Fractint or Kalles Fraktaler", half))
    return keep;
  chooser_.ask({"Export the palette", endings_for(Purpose::palette),
                without_marks(palette.name, "/\\:") + ".ggr", [this, palette](const auto& path) {
                  save_palette(path, palette);
                  notices_.tell(fmt::format("Saved {}.", path.string()));
                }});
  return keep;
}

void GradientEditor::draw_bar(Palette& palette) {
  const float radius = ui::em(0.4F);
  const ImVec2 corner{ImGui::GetCursorScreenPos().x + radius, ImGui::GetCursorScreenPos().y};
  const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x - 2 * radius, 1.F), ui::em(2.2F)};
  ImGui::InvisibleButton("bar", {size.x + 2 * radius, size.y + 2.6F * radius});
  ui::mark_area("gradient");

  const float pointer = (ImGui::GetIO().MousePos.x - corner.x) / size.x;
  if (ImGui::IsItemActivated()) {
    const auto distance = [&](const ColourStop& stop) { return std::abs(stop.position - pointer); };
    const auto nearest = std::ranges::min_element(palette.stops, {}, distance);
    const bool hit = distance(*nearest) * size.x <= 1.2F * radius;
    selected_ = hit ? nearest - palette.stops.begin() : add_stop(palette, pointer);
    grab_offset_ = palette.stops[selected_].position - pointer;
  } else if (ImGui::IsItemActive() && ImGui::IsMouseDragging(0, 2)) {
    selected_ = move_stop(palette, selected_, pointer + grab_offset_);
  }

  ui::draw_gradient(palette, corner, size);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto draw_handle = [&](const ColourStop& stop, ImU32 ring) {
    const ImVec2 at{corner.x + stop.position * size.x, corner.y + size.y + 1.4F * radius};
    list.AddCircleFilled(at, radius, ring);
    list.AddCircleFilled(at, 0.75F * radius,
                         IM_COL32(stop.colour.r, stop.colour.g, stop.colour.b, 255));
  };
  for (const ColourStop& stop : palette.stops) draw_handle(stop, theme::dim);
  draw_handle(palette.stops[selected_], theme::amber);
}

void GradientEditor::draw_stop(Palette& palette) {
  const size_t count = palette.stops.size();
  ui::heading("Stops");
  const float share = ui::share_of_line(3);
  if (ui::button("Previous", {}, share)) selected_ = (selected_ + count - 1) % count;
  ImGui::SameLine();
  if (ui::button("Next", {}, share)) selected_ = (selected_ + 1) % count;
  ImGui::SameLine();
  float position = palette.stops[selected_].position;
  if (ui::button("Add", "Add a stop after the chosen one", share)) {
    const float next = selected_ + 1 < count ? palette.stops[selected_ + 1].position : 1;
    selected_ = add_stop(palette, (position + next) / 2);
  }
  if (ui::slider("Position", position, 0, 0.999F, "%.2f", {}))
    selected_ = move_stop(palette, selected_, position);
  ui::caption("Stop");
  ui::colour_button("Stop", palette.stops[selected_].colour);
  const float third = ui::share_of_line(3);
  ImGui::BeginDisabled(palette.stops.size() == 1);
  if (ui::button("Remove", "Remove the chosen stop", third))
    selected_ = remove_stop(palette, selected_);
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (ui::button("Reverse", "Run the gradient the other way", third)) reverse_stops(palette);
  ImGui::SameLine();
  if (ui::button("Spread", "Space the stops evenly", third)) space_stops_evenly(palette);
}

}  // namespace mscope
