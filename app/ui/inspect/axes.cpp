#include "app/ui/inspect/axes.h"

#include "app/ui/picture/placement.h"
#include "app/ui/widgets/widgets.h"

namespace mscope {

namespace {

void draw_plain_line(Point from, Point to) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddLine(to_vec(from), to_vec(to), theme::marker_shadow, ui::em(0.2F));
  list.AddLine(to_vec(from), to_vec(to), theme::marker, ui::em(0.07F));
}

void draw_plain_label(Point at, const std::string& text) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const ImVec2 size = ImGui::CalcTextSize(text.c_str());
  list.AddRectFilled(to_vec({at.x - 2, at.y}), to_vec({at.x + size.x + 2, at.y + size.y}),
                     theme::marker_shadow, ui::em(0.2F));
  list.AddText(to_vec(at), theme::marker, text.c_str());
}

/// `along` is the view's coordinate in the axis's direction, and `across` the other one.
void draw_axis(const View& view, Rect pane, const Decimal& along, const Decimal& across,
               bool imaginary) {
  const FloatExp reach = pixel_size(view, pane.size()) *
                         (std::hypot(pane.width, pane.height) / 2 * view.stretch.amount());
  if (across.approximate().abs() > reach) return;
  const auto position = [&](FloatExp offset) {
    const FloatExp side = -across.approximate();
    const Point point = point_at(view, pane.size(),
                                 imaginary ? ComplexExp(side, offset) : ComplexExp(offset, side));
    return Point{pane.x + point.x, pane.y + point.y};
  };
  if (view.stretch.amount() > 1e3) return;
  draw_plain_line(position(-reach), position(reach));
  const double step = round_length(reach / 4.0).length.to_double();
  // The ticks of a deeper view would need more digits than a label has room for.
  if (step < 1e-10) return;
  const double centre = along.approximate().to_double();
  for (int i = -11; i <= 11; ++i) {
    const double value = (std::round(centre / step) + i) * step;
    const Point at = position(value - centre);
    if (!contains(pane.size(), {at.x - pane.x, at.y - pane.y}) || (imaginary && value == 0))
      continue;
    ImGui::GetBackgroundDrawList()->AddCircleFilled(to_vec(at), ui::em(0.18F), theme::marker);
    draw_plain_label(
        {at.x + ui::em(0.3F), at.y + ui::em(0.3F)},
        fmt::format("{}{:.12g}{}", value < 0 ? "−" : "", std::abs(value), imaginary ? "i" : ""));
  }
}

}  // namespace

RoundLength round_length(FloatExp most) {
  const double decades = most.log10() + 1e-9;
  const double exponent = std::floor(decades);
  const double leading = std::pow(10, decades - exponent);
  const Decimal length = Decimal::parse(fmt::format("{}e{:.0f}",
                                                    leading >= 5   ? 5
                                                    : leading >= 2 ? 2
                                                                   : 1,
                                                    exponent));
  return {length.approximate(), Decimal::from(length.approximate(), 2).text()};
}

void draw_axes(const View& view, Rect pane) {
  draw_axis(view, pane, view.re, view.im, false);
  draw_axis(view, pane, view.im, view.re, true);

  const FloatExp pixel = pixel_step(view, pane.size(), 1, 0).abs();
  const RoundLength bar = round_length(pixel * static_cast<double>(ui::em(12)));
  const Point right{pane.x + pane.width - ui::em(1.5F), pane.y + pane.height - ui::em(1.5F)};
  const Point left{right.x - (bar.length / pixel).to_double(), right.y};
  draw_plain_line(left, right);
  for (const Point end : {left, right})
    draw_plain_line({end.x, end.y - ui::em(0.3F)}, {end.x, end.y + ui::em(0.3F)});
  draw_plain_label(
      {(left.x + right.x - ImGui::CalcTextSize(bar.text.c_str()).x) / 2, left.y - ui::em(1.4F)},
      bar.text);
}

}  // namespace mscope
