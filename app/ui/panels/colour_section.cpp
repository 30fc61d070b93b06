#include "app/ui/panels/parts.h"

namespace mscope {

namespace {

void draw_palettes(Explorer& explorer) {
  constexpr size_t columns = 4;
  const ImVec2 size{ui::share_of_line(columns), ui::em(1.3F)};
  const auto& palettes = built_in_palettes();
  for (size_t i = 0; i < palettes.size(); ++i) {
    const Palette& palette = palettes[i].palette;
    if (i % columns != 0) ImGui::SameLine();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    if (ImGui::InvisibleButton(palette.name.c_str(), size)) act::set_palette(explorer, palette);
    ui::mark(palette.name);
    ui::tip(fmt::format("{}{}{}", palette.name, i < 10 ? fmt::format(" ({})", (i + 1) % 10) : "",
                        palettes[i].colour_blind_safe ? "\nSafe for colour-blind viewers" : ""));
    ui::draw_gradient(palette, corner, size);
    const bool chosen = palette == explorer.journey.colouring().palette;
    if (chosen || ImGui::IsItemHovered()) {
      const float gap = ui::em(0.1F);
      ImGui::GetWindowDrawList()->AddRect({corner.x - gap, corner.y - gap},
                                          {corner.x + size.x + gap, corner.y + size.y + gap},
                                          chosen ? ink::text : ink::dim, gap * 2, 0, gap);
    }
  }
  const float half = ui::share_of_line(2);
  action_button(explorer, "Random", "A new palette (X)", act::shuffle_palette, half);
  ImGui::SameLine();
  action_button(explorer, "Edit gradient", "Move, add and recolour the palette's stops",
                opener(Dialog::gradient), half);
}

const char* mapping_name(Mapping mapping) {
  return mapping == Mapping::smooth ? "smooth" : mapping == Mapping::log ? "log" : "histogram";
}

}  // namespace

void draw_colour_section(Explorer& explorer) {
  draw_palettes(explorer);

  Colouring colouring = explorer.journey.colouring();
  if (ui::choice("Mapping", colouring.mapping,
                 std::array{Mapping::smooth, Mapping::log, Mapping::histogram}, mapping_name,
                 "Smooth gives each iteration an equal step, log slows down near the set, and "
                 "histogram gives each colour an equal area.")) {
    explorer.journey.recolour(colouring);
  }
  ui::slider("Density", colouring.density, 0.05F, 20, "%.2f", "How often the palette repeats",
             ImGuiSliderFlags_Logarithmic);
  ui::slider("Offset", colouring.offset, 0, 1, "%.2f", "Where in the palette the picture starts");
  ui::slider("Edges", colouring.edges, 0, 1, "%.2f",
             "Draws the set's thinnest filaments as dark lines");
  ui::slider("Lighting", colouring.lighting, 0, 1, "%.2f", "Shades the slopes as a relief");
  if (colouring.lighting > 0) {
    ui::slider("Light from", colouring.light_angle, 0, 360, "%.0f°",
               "Anticlockwise from the right");
  }
  explorer.journey.adjust(colouring);

  bool locked = colouring.locked_fit.has_value();
  if (ui::checkbox("Lock", locked, "Stop fitting the palette to each view (L)"))
    act::toggle_lock(explorer);
  ImGui::SameLine();
  bool cycling = explorer.cycle.has_value();
  if (ui::checkbox("Cycle", cycling, "Let the colours flow (Y)")) explorer.set_cycling(cycling);
  if (cycling)
    ui::slider("Speed", explorer.cycle_speed, -1, 1, "%.2f", "Turns of the palette a second");
}

}  // namespace mscope
