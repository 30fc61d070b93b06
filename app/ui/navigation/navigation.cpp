#include "app/ui/navigation/navigation.h"

#include <algorithm>

#include "app/ui/picture/placement.h"
#include "app/ui/window/frame_pacer.h"
#include "io/places/formula_library.h"

namespace mscope {

Location Navigation::shown() const {
  if (preview) return preview->location;
  Location location = location_;
  if (!location.view.iterations) location.view.iterations = passing_limit;
  if (palette_shift != 0) {
    const double offset = location.colouring.offset + palette_shift;
    location.colouring.offset = static_cast<float>(offset - std::floor(offset));
  }
  return location;
}

void Navigation::go_to(const Location& location) {
  validate(location.view);
  stop();
  commit();
  location_ = location;
  commit();
}

void Navigation::open(const Location& location) {
  validate(location.view);
  users_limit_.reset();
  go_to(location);
}

View Navigation::with_right_limit(View view) const {
  if (view.iterations != users_limit_ && !same_place(view, location_.view)) view.iterations.reset();
  return view;
}

void Navigation::fly_to(const View& view) {
  validate(view);
  stop();
  commit();
  motion_.fly(location_.view, with_right_limit(view));
}

void Navigation::recolour(const Colouring& colouring) {
  commit();
  adjust(colouring);
  commit();
}

void Navigation::set_palette(const Palette& palette) {
  Colouring changed = colouring();
  changed.palette = palette;
  recolour(changed);
}

void Navigation::scale_limit(double factor, int64_t automatic_limit) {
  const auto limit = static_cast<double>(view().iterations.value_or(automatic_limit));
  if (limit < 1) return;
  set_limit(std::llround(std::clamp(limit * factor, 1.0, static_cast<double>(max_iterations))));
}

void Navigation::set_limit(std::optional<int64_t> limit) {
  // A flight would put its own limit back. The autopilot does not, so it may go on.
  motion_.stop();
  commit();
  location_.view.iterations = users_limit_ = limit;
  commit();
}

void Navigation::go_home(Size size) {
  const View whole = widened_for(first_view(view().formula, view().julia), size);
  go_to(view() == whole ? widened_for(first_view(whole.formula), size) : whole);
}

void Navigation::commit() {
  if (committed()) return;
  past_.push_back(committed_);
  if (past_.size() > max_steps) past_.pop_front();
  future_.clear();
  ++history_changes_;
  committed_ = location_;
}

void Navigation::commit_after_pause(bool is_held) {
  constexpr std::chrono::milliseconds pause(400);
  if (moving_ || is_held || location_ != last_frame_) last_change_ = Clock::now();
  last_frame_ = location_;
  if (Clock::now() >= last_change_ + pause) commit();
  if (!committed()) redraw_at(last_change_ + pause);
}

void Navigation::step(std::deque<Location>& from, std::deque<Location>& to) {
  stop();
  commit();
  if (from.empty()) return;
  to.push_back(location_);
  location_ = committed_ = from.back();
  from.pop_back();
  ++history_changes_;
}

void Navigation::toggle_autopilot() {
  const bool was_on = autopilot_on();
  take_control();
  commit();
  if (!was_on) autopilot_.emplace();
}

Motion& Navigation::take_control() {
  if (autopilot_ || motion_.flying()) stop();
  return motion_;
}

void Navigation::stop() {
  motion_.stop();
  autopilot_.reset();
}

void Navigation::advance(Size size, double seconds, bool dragging) {
  if (autopilot_) autopilot_->steer(motion_, view(), size, seconds);
  if (motion_.active()) {
    adjust(motion_.advance(view(), size, seconds));
  }
  moving_ = dragging || autopilot_ || motion_.active() || (preview && preview->moving);
}

std::optional<Point> Navigation::destination(Size size) const {
  if (motion_.flying()) return middle_of(size);
  return autopilot_ ? autopilot_->target(view(), size) : std::nullopt;
}

}  // namespace mscope
