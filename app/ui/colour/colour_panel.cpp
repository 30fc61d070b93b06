#include "app/ui/colour/colour_panel.h"

#include <algorithm>
#include <random>
#include <ranges>

#include "app/ui/widgets/option_controls.h"

namespace mscope {

namespace {

const char* mapping_name(Mapping mapping) { return mapping_names.at(static_cast<size_t>(mapping)); }

void draw_kalles_method(KallesColouring& kalles) {
  constexpr std::array<const char*, KallesColouring::methods> names{
      "count",      "square root",        "cube root",       "logarithm",        "stretched",
      "distance",   "distance and count", "log of distance", "root of distance", "log of log",
      "arctangent", "fourth root"};
  ui::combo(
      "Method", kalles.method, std::views::iota(0, KallesColouring::methods),
      [&](int method) { return names.at(method); }, "Kalles Fraktaler's colour methods");
}

}  // namespace

void ColourPanel::step_palette(int step) {
  const std::vector<const Palette*> palettes = shelf_.all();
  const auto found = std::ranges::find_if(
      palettes, [&](const Palette* one) { return *one == navigation_.colouring().palette; });
  const auto count = std::ssize(palettes);
  const auto next = found == palettes.end() ? 0 : (found - palettes.begin() + step + count) % count;
  navigation_.set_palette(*palettes[next]);
}

void ColourPanel::shuffle_palette() {
  navigation_.set_palette(random_palette(std::random_device()()));
}

void ColourPanel::toggle_lock() {
  Colouring colouring = navigation_.colouring();
  const Fit fit = panes_.first().status().fit;
  colouring.locked_fit = colouring.locked_fit ? std::nullopt : std::optional(fit);
  navigation_.recolour(colouring);
  notices_.tell(colouring.locked_fit ? "Colours are locked." : "Colours fit each view.");
}

void ColourPanel::set_cycling(bool on) {
  if (on == cycling_) return;
  cycling_ = on;
  navigation_.recolour(navigation_.shown().colouring);
  navigation_.palette_shift = 0;
}

void ColourPanel::update(double seconds) {
  // A drag changes the palette in every frame, so it is saved when the drag ends.
  if (ImGui::GetCurrentContext() != nullptr && !ImGui::IsMouseDown(0)) shelf_.save_edits();
  if (!dialogs_.is_open(looks_dialog_)) looks_.stop();
  if (!dialogs_.is_open(variations_dialog_)) variations_.stop();
  // Cycling pauses while a still picture is computed, since each change would interrupt that.
  if (cycling_ && (navigation_.moving() || panes_.first().picture().complete)) {
    navigation_.palette_shift += turns_per_second_ * seconds;
  }
}

void ColourPanel::draw_palettes() {
  constexpr size_t columns = 4;
  const ImVec2 size{ui::share_of_line(columns), ui::em(1.3F)};
  const std::vector<const Palette*> palettes = shelf_.all();
  for (size_t i = 0; i < palettes.size(); ++i) {
    const Palette& palette = *palettes[i];
    const bool safe = i < built_in_palettes().size() && built_in_palettes()[i].colour_blind_safe;
    if (i % columns != 0) ImGui::SameLine();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    if (ui::picture_button(std::to_string(i).c_str(), size)) navigation_.set_palette(palette);
    ui::mark(palette.name);
    ui::tip(fmt::format("{}{}{}", palette.name, i < 10 ? fmt::format(" ({})", (i + 1) % 10) : "",
                        safe ? "\nSafe for colour-blind viewers" : ""));
    ui::draw_gradient(palette, corner, size);
    if (palette == navigation_.colouring().palette) {
      const float gap = ui::em(0.1F);
      ImGui::GetWindowDrawList()->AddRect({corner.x - gap, corner.y - gap},
                                          {corner.x + size.x + gap, corner.y + size.y + gap},
                                          theme::accent, gap * 2, 0, 1.5F * gap);
    }
  }
}

void ColourPanel::draw() {
  commands_.buttons({"Looks", "Variations"});
  ui::heading("Palette");
  draw_palettes();
  commands_.buttons({"Random palette", "Edit gradient"});
  commands_.buttons({"Lock", "Cycle"});
  if (cycling_)
    ui::slider("Speed", turns_per_second_, -1, 1, "%.2f", "Turns of the palette a second");

  ui::heading("Colouring");
  Colouring colouring = navigation_.colouring();
  // Kalles Fraktaler's and Fractint's mappings come with a file, and any other replaces them.
  if (ui::choice("Mapping", colouring.mapping,
                 std::array{Mapping::smooth, Mapping::log, Mapping::histogram}, mapping_name,
                 "Smooth gives each iteration an equal step, log slows down near the set, and "
                 "histogram gives each colour an equal area.")) {
    navigation_.recolour(colouring);
  }
  if (colouring.mapping == Mapping::kalles) draw_kalles_method(colouring.kalles);
  for (const OptionOf<Colouring>& option : colour_options()) ui::option(option, colouring);
  navigation_.adjust(colouring);
  commands_.buttons({"Open a shader"});
}

}  // namespace mscope
