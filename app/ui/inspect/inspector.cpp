#include "app/ui/inspect/inspector.h"

#include <algorithm>
#include <utility>

#include "app/ui/inspect/axes.h"
#include "app/ui/picture/placement.h"
#include "app/ui/window/frame_pacer.h"

namespace mscope {

namespace {

/// More lines than this would hide the picture. Later iterates are drawn as dots alone.
constexpr size_t max_orbit_lines = 200;

void draw_orbit(const Inspector::Reading& reading, const View& view, Rect pane) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const auto position = [&](std::complex<double> value) {
    const Point point =
        point_at(view, pane.size(),
                 {value.real() - view.re.approximate(), value.imag() - view.im.approximate()});
    // In a deep view most iterates lie too far away for a float. Their direction is enough.
    const double reach = std::max({std::abs(point.x), std::abs(point.y), 1e5}) / 1e5;
    return to_vec({pane.x + point.x / reach, pane.y + point.y / reach});
  };
  // Doubles cannot place the iterates of a view that is deeper than this.
  if (view.radius.approximate() > 1e-12) {
    const auto& values = reading.orbit.values;
    for (size_t i = 0; i < values.size(); ++i) {
      const ImVec2 at = position(values[i]);
      if (i > 0 && i < max_orbit_lines) {
        list.AddLine(position(values[i - 1]), at, IM_COL32(0, 0, 0, 110), ui::em(0.18F));
        list.AddLine(position(values[i - 1]), at, IM_COL32(255, 255, 255, 170), ui::em(0.07F));
      }
      list.AddCircleFilled(at, ui::em(0.1F), theme::marker, 6);
    }
    const auto cycle = std::min(static_cast<size_t>(reading.orbit.period), values.size());
    for (const std::complex<double> value : std::span(values).last(cycle))
      list.AddCircleFilled(position(value), ui::em(0.25F), IM_COL32(120, 208, 160, 255));
  }
  const Point point =
      point_at(view, pane.size(), {reading.re.minus(view.re), reading.im.minus(view.im)});
  if (contains(pane.size(), point)) ui::draw_ring(to_vec({pane.x + point.x, pane.y + point.y}));
}

/// A typed formula may end an orbit by any test, so the last step has to tell why it did.
std::string describe_typed_end(const PointOrbit& orbit) {
  const std::string count = count_text(orbit.count);
  if (std::abs(orbit.end - orbit.before_end) < 0.01) {
    const auto rounded = [](double part) {
      return Decimal::parse(fmt::format("{}", std::round(part * 1e3) / 1e3 + 0.0));
    };
    return fmt::format("Its orbit converges to about {}, in {} iterations.",
                       complex_text(rounded(orbit.end.real()), rounded(orbit.end.imag()), 4),
                       count);
  }
  const bool stays_near = std::abs(orbit.end) <= std::max(2.0, std::abs(orbit.before_end));
  return fmt::format("Its orbit {} after {} iterations.", stays_near ? "ends" : "escapes", count);
}

}  // namespace

std::string describe_fate(const PointOrbit& orbit, const Formula& formula, int64_t limit) {
  if (orbit.count >= 0 && formula.is_typed()) return describe_typed_end(orbit);
  if (orbit.count >= 0)
    return fmt::format("It is outside the set: it escapes after {} iterations.",
                       count_text(orbit.count));
  if (orbit.period > 0)
    return fmt::format("It is inside the set: its orbit settles into a cycle of period {}.",
                       count_text(orbit.period));
  return fmt::format("It has neither {} nor settled after {} iterations.",
                     formula.is_typed() ? "ended" : "escaped",
                     count_text(std::min(limit, PointOrbit::max_steps)));
}

bool Inspector::close() {
  job_.cancel();
  asked_.reset();
  reading_.reset();
  return std::exchange(open_, false);
}

void Inspector::update() {
  job_.poll();
  if (!open_) {
    reading_.reset();
    return;
  }
  Reading next{panes_.first().view_with_limit(), panes_.pane_size()};
  if (!next.view.iterations) return;
  if (reading_ && !same_fractal(reading_->view, next.view)) reading_.reset();
  // The middle stands in for a pointer that is elsewhere, so the arrow keys can inspect too.
  const Point pointer = gestures_.pointer().value_or(asked_ ? asked_->point : middle_of(next.size));
  next.point = {std::floor(pointer.x) + 0.5, std::floor(pointer.y) + 0.5};
  if (asked_ && asked_->view == next.view && asked_->size == next.size &&
      asked_->point == next.point)
    return;
  // A quick orbit is left to finish, or a moving pointer would never get an answer.
  const Clock::time_point impatient = asked_at_ + std::chrono::milliseconds(200);
  if (job_.running() && Clock::now() < impatient) {
    redraw_at(impatient);
    return;
  }
  const View there = moved(next.view, offset_of(next.view, next.size, next.point));
  next.re = there.re;
  next.im = there.im;
  asked_ = next;
  asked_at_ = Clock::now();
  job_.start([this, next](const Progress&, const std::stop_token& stop) mutable {
    next.orbit = follow_point(next.view, next.size, next.point, *next.view.iterations, stop);
    return [this, next] { reading_ = next; };
  });
}

void Inspector::draw_overlays() const {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  for (const auto& pane : panes_.all()) {
    const Rect rect = pane->rect;
    list.PushClipRect(ImVec2(rect.x, rect.y), ImVec2(rect.x + rect.width, rect.y + rect.height));
    if (preferences_.axes) draw_axes(navigation_.view(), rect);
    if (reading_) draw_orbit(*reading_, navigation_.view(), rect);
    list.PopClipRect();
  }
}

void Inspector::draw_card(ui::CardColumn& cards) {
  if (!open_) return;
  std::string words = "Point at the picture.";
  if (reading_) {
    const auto digits =
        static_cast<int64_t>(2 - pixel_size(reading_->view, reading_->size).log10());
    const View& view = reading_->view;
    words =
        fmt::format("{} = {}{}\n{}", view.julia || view.formula.pixel_only_starts() ? "z" : "c",
                    complex_text(reading_->re, reading_->im, std::clamp<int64_t>(digits, 3, 22)),
                    digits > 22 ? " (rounded)" : "",
                    describe_fate(reading_->orbit, view.formula, *view.iterations));
  }
  cards.add("inspector", words, theme::text, [&] {
    // The card keeps one width, or its buttons would move as the pointer came towards them.
    ImGui::Dummy({cards.width(), 0});
    ui::checkbox("Axes", preferences_.axes, "With a scale bar (Shift+N)");
    ImGui::SameLine();
    if (ui::button("Stop inspecting", "N")) close();
  });
}

}  // namespace mscope
