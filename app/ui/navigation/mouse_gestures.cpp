#include "app/ui/navigation/mouse_gestures.h"

#include <numbers>
#include <utility>

#include "app/ui/window/gl.h"

namespace mscope {

namespace {

using namespace std::chrono_literals;

constexpr double octaves_per_notch = 0.5;
constexpr double degrees_per_notch = 5;
constexpr double notches_per_height = 16;
constexpr double flying_octaves_per_second = 2.5;
#ifdef __APPLE__
/// On a Mac, GLFW reports one unit of scrolling for every ten points that the fingers move. At this
/// rate, panning a window of the default height keeps the picture about under them.
constexpr double notches_per_scroll_unit = 0.25;
#else
constexpr double notches_per_scroll_unit = 1;
#endif

/// How far the pointer may move during a click. It grows with the monitor's scale.
double click_tolerance() { return ui::em(0.25F); }

Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
double length(Point point) { return std::hypot(point.x, point.y); }
double bearing(Point point) { return std::atan2(-point.y, point.x) * 180 / std::numbers::pi; }

}  // namespace

void MouseGestures::update(const InputFrame& input, bool over_panel, double seconds,
                           const std::function<bool(Point)>& take_click) {
  const bool holding = drag_ != Drag::none || flying_;
  const bool over_picture = holding || (input.pointer_inside && !over_panel);
  pointer_ = over_picture ? std::optional(panes_.within_pane(input.pointer)) : std::nullopt;
  if (drag_ != Drag::none) drag(input.pointer);
  has_moved_picture_ = dragging();

  for (const InputEvent& event : input.events) {
    const bool pressed = event.kind == InputEvent::Kind::button && event.action == GLFW_PRESS;
    if (pressed && !over_panel) press(event);
    if (event.kind == InputEvent::Kind::scroll && !over_panel) scroll(event);
  }
  if (drag_ != Drag::none && !input.held[0]) release(take_click);

  flying_ = flying_ && (input.held[1] || input.held[2]);
  if (flying_ && pointer_) {
    const bool out = input.held[2] || (input.mods & GLFW_MOD_SHIFT) != 0;
    navigation_.take_control().zoom((out ? -seconds : seconds) * flying_octaves_per_second,
                                    *pointer_);
  }
}

void MouseGestures::press(const InputEvent& event) {
  if (event.code == GLFW_MOUSE_BUTTON_4) navigation_.back();
  if (event.code == GLFW_MOUSE_BUTTON_5) navigation_.forward();
  if (event.code > GLFW_MOUSE_BUTTON_MIDDLE) return;
  navigation_.take_control();
  navigation_.commit();
  if (event.code != GLFW_MOUSE_BUTTON_LEFT) {
    flying_ = true;
    return;
  }
  drag_ = (event.mods & GLFW_MOD_SHIFT) != 0 ? Drag::box
          : event.with_control()             ? Drag::rotate
                                             : Drag::pan;
  start_ = last_ = event.at;
  moved_too_far_for_click_ = false;
  pane_corner_ = event.at - panes_.within_pane(event.at);
}

void MouseGestures::drag(Point to) {
  moved_too_far_for_click_ = moved_too_far_for_click_ || length(to - start_) > click_tolerance();
  // Whole pixels let the renderer keep the picture and compute only the new strip.
  const Point step{std::round(to.x - last_.x), std::round(to.y - last_.y)};
  if (!moved_too_far_for_click_ || step == Point{}) return;
  const Point from = std::exchange(last_, {last_.x + step.x, last_.y + step.y});
  const Size size = panes_.pane_size();
  if (drag_ == Drag::box) return;
  if (drag_ == Drag::pan) {
    navigation_.adjust(panned(navigation_.view(), size, step.x, step.y));
  } else {
    const auto angle = [&](Point point) { return bearing(point - pane_corner_ - middle_of(size)); };
    navigation_.adjust(turned(navigation_.view(), angle(last_) - angle(from)));
  }
  last_moved_ = Clock::now();
}

void MouseGestures::release(const std::function<bool(Point)>& take_click) {
  const Drag ended = std::exchange(drag_, Drag::none);
  if (!moved_too_far_for_click_) {
    if (!take_click(start_ - pane_corner_)) click(start_ - pane_corner_);
  } else if (ended != Drag::box) {
    navigation_.commit();
  } else if (length(last_ - start_) > 2 * click_tolerance()) {
    navigation_.fly_to(
        boxed(navigation_.view(), panes_.pane_size(), start_ - pane_corner_, last_ - pane_corner_));
  }
}

void MouseGestures::click(Point point) {
  const Clock::time_point now = Clock::now();
  if (now - last_click_ < 400ms && length(point - last_click_at_) <= click_tolerance()) {
    navigation_.take_control().zoom(2, point);
    last_click_ = {};
  } else {
    last_click_ = now;
    last_click_at_ = point;
  }
}

void MouseGestures::scroll(const InputEvent& event) {
  has_moved_picture_ = true;
  const double x = event.scroll.x * notches_per_scroll_unit;
  const double y = event.scroll.y * notches_per_scroll_unit;
  const double pixels = panes_.pane_size().height / notches_per_height;
  if ((event.mods & GLFW_MOD_SHIFT) != 0) {
    // A Mac reports Shift with the wheel as horizontal scrolling.
    navigation_.take_control().turn((x + y) * degrees_per_notch);
  } else if (preferences_.scroll_pans && !event.with_control()) {
    navigation_.take_control().pan(x * pixels, y * pixels);
  } else if (std::abs(x) > std::abs(y)) {
    navigation_.take_control().pan(x * pixels, 0);
  } else {
    navigation_.take_control().zoom(y * octaves_per_notch, panes_.within_pane(event.at));
  }
}

bool MouseGestures::dragging() const {
  return flying_ || (drag_ != Drag::none && Clock::now() - last_moved_ < 150ms);
}

void MouseGestures::draw_zoom_box() const {
  if (drag_ == Drag::box && moved_too_far_for_click_)
    ui::draw_outline(to_vec(start_), to_vec(last_));
}

}  // namespace mscope
