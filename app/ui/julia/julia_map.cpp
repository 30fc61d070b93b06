#include "app/ui/julia/julia_map.h"

#include <imgui_internal.h>

#include <algorithm>

#include "app/ui/widgets/widgets.h"
#include "fractal/analysis/whole_set.h"

namespace mscope {

Julia rounded_constant(JuliaMap::Constant constant, double step) {
  const int decimals = std::max(static_cast<int>(std::ceil(-std::log10(step))) + 1, 0);
  const auto rounded = [&](double part) {
    return Decimal::parse(fmt::format("{:.{}f}", part, decimals));
  };
  return {rounded(constant.real()), rounded(constant.imag())};
}

JuliaMap::Constant JuliaMap::constant_at(ImVec2 point) const {
  return centre_ + pixel() * Constant(point.x - corner_.x - size_.width / 2.0,
                                      corner_.y + size_.height / 2.0 - point.y);
}

ImVec2 JuliaMap::point_of(Constant constant) const {
  const Constant offset = (constant - centre_) / pixel();
  return to_vec({corner_.x + size_.width / 2.0 + std::clamp(offset.real(), -1e6, 1e6),
                 corner_.y + size_.height / 2.0 - std::clamp(offset.imag(), -1e6, 1e6)});
}

std::optional<JuliaMap::Constant> JuliaMap::held_constant() const {
  if (!is_held_ || !ImGui::IsMousePosValid()) return std::nullopt;
  const ImVec2 opposite(corner_.x + size_.width, corner_.y + size_.height);
  return constant_at(ImClamp(ImGui::GetIO().MousePos, corner_, opposite));
}

void JuliaMap::zoom(double factor, Constant about) {
  // Doubles must still tell its pixels apart.
  const double radius = std::clamp(radius_ / factor, 1e-10, 1e3);
  centre_ = about + (centre_ - about) * (radius / radius_);
  radius_ = radius;
}

void JuliaMap::render_if_changed(const Palette& palette) {
  const Framing wanted{formula_.value(), palette, centre_, radius_, size_};
  if (job_.running() || std::exchange(asked_, wanted) == wanted) return;
  const Julia centre = rounded_constant(centre_, pixel() / 10);
  const Location location{{.re = centre.re,
                           .im = centre.im,
                           .radius = Decimal::from(FloatExp(radius_)),
                           .formula = wanted.formula},
                          {.palette = palette}};
  job_.start([this, wanted, location](const Progress&,
                                      const std::stop_token& stop) -> BackgroundJob::Finish {
    return [this, wanted, image = draw_thumbnail(location, wanted.size, stop)] {
      texture_ = to_texture(image);
      shown_ = wanted;
    };
  });
}

void JuliaMap::draw_marks(Constant marked, const std::vector<Constant>& path) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  std::vector<ImVec2> points;
  points.reserve(path.size());
  for (const Constant constant : path) points.push_back(point_of(constant));
  for (const auto& [colour, thickness] :
       {std::pair(theme::marker_shadow, ui::em(0.25F)), {theme::marker, ui::em(0.1F)}}) {
    list.AddPolyline(points.data(), static_cast<int>(points.size()), colour, 0, 0.7F * thickness);
    list.AddCircle(point_of(marked), ui::em(0.4F), colour, 0, 1.2F * thickness);
  }
}

bool JuliaMap::draw(float most_height, const Formula& formula, const Palette& palette,
                    Constant marked, const std::vector<Constant>& path) {
  if (std::exchange(formula_, formula) != formula) {
    const View whole = whole_set(formula);
    centre_ = {whole.re.approximate().to_double(), whole.im.approximate().to_double()};
    radius_ = whole.radius.approximate().to_double();
  }
  corner_ = ImGui::GetCursorScreenPos();
  const int width = std::max(static_cast<int>(ImGui::GetContentRegionAvail().x), 4);
  size_ = {width, std::min(width * 3 / 4, static_cast<int>(most_height))};
  const ImVec2 size(size_.width, size_.height);
  const bool pressed = ui::picture_button("map", size) && !is_held_;
  ui::mark("Julia map");
  is_held_ = ImGui::IsItemActive() && ImGui::IsMouseDown(0);
#if IMGUI_VERSION_NUM >= 18905
  ImGui::SetItemKeyOwner(ImGuiKey_MouseWheelY);
#else
  ImGui::SetItemUsingMouseWheel();
#endif
  if (const float notches = ImGui::GetIO().MouseWheel; notches != 0 && ImGui::IsItemHovered())
    zoom(std::exp2(notches / 2), constant_at(ImGui::GetIO().MousePos));
  render_if_changed(palette);

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(corner_, ImGui::GetItemRectMax(), true);
  list.AddRectFilled(corner_, ImGui::GetItemRectMax(), theme::field,
                     ImGui::GetStyle().FrameRounding);
  if (texture_ && shown_.formula == formula && shown_.radius < 1000 * radius_) {
    const Constant half(shown_.radius * shown_.size.width / shown_.size.height, -shown_.radius);
    const ImVec2 low = point_of(shown_.centre - half);
    const ImVec2 high = point_of(shown_.centre + half);
    ui::draw_texture(*texture_, low, {high.x - low.x, high.y - low.y});
  }
  draw_marks(marked, path);
  list.PopClipRect();
  return pressed;
}

}  // namespace mscope
