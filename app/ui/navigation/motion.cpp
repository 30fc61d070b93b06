#include "app/ui/navigation/motion.h"

#include "app/ui/picture/placement.h"
#include "export/film/path/flight.h"

namespace mscope {

namespace {

constexpr double easing_seconds = 0.07;
constexpr double flight_octaves_per_second = 10;
constexpr double longest_flight_seconds = 20;

/// Subtracts a share of `remaining` and returns it. Takes all of it once the rest would be too
/// small to see.
double take(double& remaining, double share, double invisible) {
  const double part = std::abs(remaining * (1 - share)) < invisible ? remaining : remaining * share;
  remaining -= part;
  return part;
}

/// Whole pixels let the renderer keep the picture and compute only the new strip.
double take_whole(double& remaining, double share) {
  if (std::abs(remaining) < 1) return 0;
  const double part =
      std::copysign(std::max(1.0, std::trunc(std::abs(remaining) * share)), remaining);
  remaining -= part;
  return part;
}

}  // namespace

View between(const View& from, const View& to, double t) {
  if (t >= 1) return to;
  const FloatExp start = from.radius.approximate();
  const FloatExp end = to.radius.approximate();
  const FloatExp radius = FloatExp::exp2(std::lerp(start.log2(), end.log2(), t));
  const bool inward = end <= start;
  const View& deep = inward ? to : from;
  const View& shallow = inward ? from : to;

  View view = to;
  view.re = deep.re;
  view.im = deep.im;
  view.radius = Decimal::from(radius);
  view.rotation = from.rotation + t * std::remainder(to.rotation - from.rotation, 360);
  view.stretch = stretch_between(from.stretch, to.stretch, t);
  const FloatExp scale = radius / shallow.radius.approximate();
  // `scale` alone would keep the deep view's centre at one place on the screen. The other factors
  // move it gradually to the middle.
  const FloatExp weight = scale * std::sqrt(scale.to_double()) * (inward ? 1 - t : t);
  return moved(view, centre_offset(deep, shallow) * weight);
}

View turned(View view, double degrees) {
  view.rotation = std::remainder(view.rotation + (view.reflected ? degrees : -degrees), 360);
  // Rounding errors would otherwise leave an eased turn of 15 degrees at 14.999999999.
  const double whole = std::round(view.rotation) + 0.0;
  if (std::abs(view.rotation - whole) < 1e-9) view.rotation = whole;
  return view;
}

View widened_for(View whole, Size size) {
  const double widening = (whole.julia ? 1.35 : 1.1) * size.height / std::max(size.width, 1);
  if (widening > 1) whole.radius = Decimal::from(whole.radius.approximate() * widening, 3);
  return whole;
}

View boxed(const View& view, Size size, Point corner, Point opposite) {
  const double share = std::max(std::abs(opposite.x - corner.x) / size.width,
                                std::abs(opposite.y - corner.y) / size.height);
  const Point middle{(corner.x + opposite.x) / 2, (corner.y + opposite.y) / 2};
  const View closer = zoomed(view, size, middle_of(size), 1 / share);
  return moved(closer, offset_of(view, size, middle));
}

void Motion::zoom(double octaves, Point anchor) {
  flight_.reset();
  octaves_ += octaves;
  anchor_ = anchor;
}

void Motion::pan(double dx, double dy) {
  flight_.reset();
  pixels_ = {pixels_.x + dx, pixels_.y + dy};
}

void Motion::fly(const View& from, const View& to) {
  stop();
  const double octaves = std::abs((from.radius.approximate() / to.radius.approximate()).log2());
  flight_ = {from, to, std::min(0.3 + octaves / flight_octaves_per_second, longest_flight_seconds)};
}

bool Motion::active() const {
  return flight_ || octaves_ != 0 || degrees_ != 0 || std::abs(pixels_.x) >= 1 ||
         std::abs(pixels_.y) >= 1;
}

View Motion::advance(View view, Size size, double seconds) {
  if (flight_) {
    flight_->elapsed += seconds;
    const double t = std::min(flight_->elapsed / flight_->seconds, 1.0);
    view = between(flight_->from, flight_->to, t * t * (3 - 2 * t));
    if (t == 1) flight_.reset();
    return view;
  }
  const double share = 1 - std::exp(-seconds / easing_seconds);
  if (octaves_ != 0)
    view = zoomed(view, size, anchor_, FloatExp::exp2(take(octaves_, share, 0.004)));
  if (degrees_ != 0) view = turned(view, take(degrees_, share, 0.1));
  const double dx = take_whole(pixels_.x, share);
  const double dy = take_whole(pixels_.y, share);
  return dx == 0 && dy == 0 ? view : panned(view, size, dx, dy);
}

}  // namespace mscope
