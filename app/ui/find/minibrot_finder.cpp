#include "app/ui/find/minibrot_finder.h"

#include <fmt/format.h>

#include "app/ui/widgets/number_text.h"
#include "app/ui/window/frame_pacer.h"
#include "base/error.h"

namespace mscope {

MinibrotFinder::MinibrotFinder(Navigation& navigation, const PaneGrid& panes, Notices& notices)
    : job(wake_window), navigation_(navigation), panes_(panes), notices_(notices) {}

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
  job.start([this, search](const Progress& progress, const std::stop_token& stop) {
    return [this, result = find_minibrot(search, progress, stop)] {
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
      ui::draw_ring(to_vec({pane->rect.x + point->x, pane->rect.y + point->y}));
    }
  }
  if (awaiting_click && pointer_over_picture) ui::draw_ring(ImGui::GetIO().MousePos);
}

void MinibrotFinder::draw_card(ui::CardColumn& cards) {
  if (awaiting_click) {
    cards.add("armed", "Click where you want a minibrot.", theme::text);
  } else if (job.running()) {
    cards.add_progress("search", "Looking for a minibrot", job, "Cancel search");
  } else if (position()) {
    const std::string words =
        fmt::format("A minibrot of period {}, at zoom {}.", count_text(found->period),
                    zoom_text(view_of(*found, navigation_.view())));
    cards.add("minibrot", words, theme::text, [&] {
      const auto offer = [&](const char* label, const char* explanation, double share) {
        if (ui::lit_button(label, share == 1, explanation)) notices_.attempt([&] { fly(share); });
        ImGui::SameLine();
      };
      offer("Fly there", "Enter", 1);
      offer("Half way", "Where the pattern around you doubles", 0.5);
      offer("Three quarters", "Where it doubles again", 0.75);
      if (ui::button("Forget it")) found.reset();
    });
  }
}

}  // namespace mscope
