#include "app/ui/find/minibrot_finder.h"

#include <fmt/format.h>

#include "app/ui/widgets/number_text.h"
#include "base/error.h"
#include "fractal/analysis/point_orbit.h"

namespace mscope {

void MinibrotFinder::search(Point point) {
  const View& view = navigation_.view();
  awaiting_click = false;
  if (view.julia) throw InputError("A Julia set has no minibrots. Press J to leave it.");
  found.reset();
  searched_ = view;
  const View at = moved(view, offset_of(view, panes_.pane_size(), point));
  const FloatExp radius = view.radius.approximate();
  const MinibrotSearch search{at.re,
                              at.im,
                              radius / 16.0,
                              radius,
                              std::max<int64_t>(panes_.first().status().limit, 100'000),
                              view.formula,
                              view.stretch};
  job.start([this, search, view, point, size = panes_.pane_size()](const Progress& progress,
                                                                   const std::stop_token& stop) {
    // A point that is inside the set belongs to its own bulb or minibrot, and not to the nearest.
    std::optional<Minibrot> result;
    const int64_t period = follow_point(view, size, point, search.max_period, stop).period;
    if (period > view.formula.cycle_length()) {
      // The centre of a large bulb may lie far outside the picture.
      MinibrotSearch anywhere = search;
      anywhere.far = 4;
      result = find_centre(anywhere, period, progress, stop);
    }
    if (!result) result = find_minibrot(search, progress, stop);
    return [this, result] {
      found = result;
      if (!found) notices_.tell("No minibrot was found there. Try the middle of a knot of detail.");
    };
  });
}

void MinibrotFinder::fly(double share) {
  if (!found || !same_fractal(searched_, navigation_.view())) return;
  const View target = view_of(*found, navigation_.view(), share);
  // A flight to a point outside the picture would show only empty space, so that one is a jump.
  if (position()) {
    navigation_.fly_to(target);
  } else {
    navigation_.go_to(target);
  }
  if (share == 1) found.reset();
}

bool MinibrotFinder::cancel() {
  const bool active = job.cancel() || awaiting_click || found;
  awaiting_click = false;
  found.reset();
  return active;
}

std::optional<Point> MinibrotFinder::position() const {
  const View& view = navigation_.view();
  if (!found || !same_fractal(searched_, view)) return std::nullopt;
  const Size size = panes_.pane_size();
  const Point point = point_at(view, size, {found->re.minus(view.re), found->im.minus(view.im)});
  return contains(size, point) ? std::optional(point) : std::nullopt;
}

void MinibrotFinder::draw_markers(bool pointer_over_picture) const {
  if (const auto point = position()) {
    for (const auto& pane : panes_.all()) {
      const Point origin = panes_.origin_of(pane->rect);
      ui::draw_ring(to_vec({origin.x + point->x, origin.y + point->y}));
    }
  }
  if (awaiting_click && pointer_over_picture) ui::draw_ring(ImGui::GetIO().MousePos);
}

void MinibrotFinder::draw_card(ui::CardColumn& cards) {
  if (awaiting_click) {
    cards.add("armed", "Click where you want a minibrot.", theme::text);
  } else if (position() || (found && found->is_bulb && navigation_.view() == searched_)) {
    const std::string words = fmt::format(
        "A {} of period {}, at zoom {}.\nIts centre is {}.", found->is_bulb ? "bulb" : "minibrot",
        count_text(found->period), zoom_text(view_of(*found, navigation_.view())),
        complex_text(found->re, found->im, 9));
    cards.add("minibrot", words, theme::text, [&] {
      const auto offer = [&](const char* label, const char* explanation, double share) {
        if (ui::lit_button(label, share == 1, explanation)) notices_.attempt([&] { fly(share); });
        ImGui::SameLine();
      };
      offer("Fly there", "Enter", 1);
      if (!found->is_bulb) {
        offer("Half way", "Where the pattern around you doubles", 0.5);
        offer("Three quarters", "Where it doubles again", 0.75);
      }
      if (ui::button("Forget it")) found.reset();
    });
  }
}

}  // namespace mscope
