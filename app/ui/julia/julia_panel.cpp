#include "app/ui/julia/julia_panel.h"

#include "app/ui/julia/julia_path_film.h"
#include "fractal/analysis/whole_set.h"
#include "render/limit_search.h"

namespace mscope {

JuliaMap::Constant JuliaPanel::constant() const {
  const View& view = navigation_.view();
  const auto& [re, im] = view.julia.value_or(Julia{view.re, view.im});
  return {re.approximate().to_double(), im.approximate().to_double()};
}

void JuliaPanel::enter(JuliaMap::Constant constant) {
  const View& view = navigation_.view();
  navigation_.stop();
  if (view.julia && view.radius.approximate() > 16 * map_.pixel()) return;
  preview_.enter(whole_set(view.formula, rounded_constant(constant, map_.pixel())));
}

void JuliaPanel::set_constant(JuliaMap::Constant constant) {
  View view = navigation_.view();
  view.julia = rounded_constant(constant, map_.pixel());
  navigation_.adjust(view);
}

void JuliaPanel::nudge(int right, int up) {
  const JuliaMap::Constant next = constant() + map_.pixel() * JuliaMap::Constant(right, up);
  enter(next);
  set_constant(next);
}

void JuliaPanel::follow_drag() {
  const auto held = std::exchange(was_drawn_, false) ? map_.held_constant() : std::nullopt;
  const bool begins = !std::exchange(was_held_, held.has_value());
  if (!held || (!begins && *held == path_.back())) return;
  last_moved_ = Clock::now();
  if (begins) {
    path_.clear();
    path_formula_ = navigation_.view().formula;
    path_pixel_ = map_.pixel();
    path_began_ = last_moved_;
    navigation_.commit();
  }
  path_.push_back(*held);
  if (begins) enter(*held);
  set_constant(*held);
}

void JuliaPanel::update() {
  follow_drag();
  is_dragged_ = was_held_ && milliseconds_since(last_moved_) < 150;
  // Beside a cusp the automatic limit rises thirtyfold, and the picture would stop following.
  navigation_.passing_limit = is_dragged_ ? std::optional(LimitSearch::least_limit) : std::nullopt;
  map_.poll();
}

bool JuliaPanel::has_path() const {
  return path_.size() > 1 && path_formula_ == navigation_.view().formula;
}

Film JuliaPanel::film_of_path() const {
  Location location = navigation_.shown();
  if (!location.view.julia)
    location.view = whole_set(path_formula_, rounded_constant(path_.front(), path_pixel_));
  // A hand moves faster than is pleasant to watch.
  const std::chrono::duration<double> taken = last_moved_ - path_began_;
  return film_along(path_, path_pixel_, std::clamp(std::round(2 * taken.count()), 4.0, 120.0),
                    location);
}

void JuliaPanel::draw() {
  const View view = navigation_.view();
  if (view.formula.pixel_only_starts()) {
    ui::paragraph(
        "This formula has no c, so its picture is a Julia set already. To change it as you watch, "
        "drag one of its parameters.");
    commands_.buttons({"Edit the formula"});
    return;
  }
  was_drawn_ = true;
  ui::paragraph("Drag on the map, and the Julia set follows.", theme::dim);
  // It leaves room for all that may come below it, or a scroll bar would move it during a drag.
  const float room = ImGui::GetContentRegionAvail().y - 4 * ImGui::GetFrameHeightWithSpacing();
  if (map_.draw(std::max(room, ui::em(4)), view.formula, navigation_.colouring().palette,
                constant(), has_path() ? path_ : decltype(path_)()))
    notices_.attempt([&] { nudge(0, 0); });
  if (ui::icon_button("Zoom the map in", icons::plus, "Zoom the map in, as the wheel does"))
    map_.zoom(2, constant());
  ImGui::SameLine();
  if (ui::icon_button("Zoom the map out", icons::minus, "Zoom the map out"))
    map_.zoom(0.5, constant());
  ImGui::SameLine();
  if (ui::icon_button("Whole map", icons::home, "Show the whole set on the map"))
    map_.show_whole_set();
  ImGui::SameLine();
  commands_.buttons({"Film the dragged path"});
  commands_.buttons({view.julia ? "Leave the Julia set" : "Julia preview"});
  if (view.julia) {
    fields_.draw("julia.re", "Julia re", "The real part of the constant. Shift+arrows move it.");
    fields_.draw("julia.im", "Julia im", "The imaginary part of the constant.");
  }
}

}  // namespace mscope
