#include "export/film/timeline.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "fractal/analysis/whole_set.h"

namespace mscope {

namespace {

/// A speed that is easy to watch.
constexpr double doublings_per_second = 1.5;
/// The time that a gentle start or stop takes.
constexpr double ramp_seconds = 1.5;

/// The view with the same centre that holds the whole set, however it is turned.
View whole_set_around(View view, Size size) {
  const std::complex centre(view.re.approximate().to_double(), view.im.approximate().to_double());
  double reach = view.julia ? std::abs(centre) + 2 : std::abs(centre + 0.65) + 1.4;
  if (!view.julia && !view.formula.is_quadratic()) {
    const View whole = whole_set(view.formula);
    reach = (centre_offset(whole, view).abs() + whole.radius.approximate() * 1.4).to_double();
  }
  const FloatExp radius = reach * std::max(1.0, static_cast<double>(size.height) / size.width);
  view.radius = Decimal::from(std::max(radius, view.radius.approximate() * 2.0));
  view.stretch = {};
  view.iterations.reset();
  return view;
}

std::vector<View> views_of_stops(const Film& film, Size size) {
  const std::vector<FilmStop>& stops = film.stops;
  if (stops.size() < 2) throw InputError("a film needs at least two stops");
  std::vector<View> views;
  for (size_t i = 0; i < stops.size(); ++i) {
    const std::optional<View>& own = stops[i].view;
    const std::optional<View>& given = own ? own : stops[i + 1 < stops.size() ? i + 1 : i - 1].view;
    if (!given)
      throw InputError(fmt::format("stop {} needs a place, or a neighbour with one", i + 1));
    validate(*given);
    views.push_back(own ? *given : whole_set_around(*given, size));
    if (film.limit) views.back().iterations = film.limit;
    if (!same_fractal(views.front(), views.back())) {
      throw InputError(fmt::format(
          "stop {} has another formula or Julia constant than the first; a film stays in one set",
          i + 1));
    }
  }
  // No movement leads from a picture to its mirror image.
  for (View& view : views) view.reflected = views.back().reflected;
  return views;
}

/// The share of a leg that is covered after this share of its time.
double eased(const Timeline::Leg& leg, double time) {
  if (leg.easing == Easing::linear) return time;
  if (leg.easing == Easing::smooth) return time * time * (3 - 2 * time);
  const double ramp = std::min(0.25, ramp_seconds / leg.seconds);
  const auto covered = [&](double t) {
    return (t < ramp ? t * t / (2 * ramp) : t - ramp / 2) / (1 - ramp);
  };
  return time < 0.5 ? covered(time) : 1 - covered(1 - time);
}

}  // namespace

Timeline::Timeline(const Film& film, Size size)
    : cycle_(film.cycle), last_offset_(film.colouring.offset) {
  const std::vector<View> views = views_of_stops(film, size);
  for (size_t i = 1; i < views.size(); ++i) {
    legs_.push_back({.flight = {views[i - 1], views[i]}, .easing = film.stops[i].easing});
  }
  // A part of a turn is taken up by the earlier stops, so that the film ends on its last view.
  double rotation = views.back().rotation;
  for (size_t i = legs_.size(); i-- > 0;) {
    legs_[i].last_rotation = rotation;
    rotation -= std::remainder(views[i + 1].rotation - views[i].rotation, 360) +
                360 * film.stops[i + 1].spin;
    legs_[i].first_rotation = rotation;
  }
  share_out_time(film);
  frames_ = std::max(1, static_cast<int>(std::lround(seconds_ * film.fps.per_second())));
}

void Timeline::share_out_time(const Film& film) {
  double fixed = film.stops.front().hold;
  double flexible = 0;
  for (size_t i = 0; i < legs_.size(); ++i) {
    const FilmStop& stop = film.stops[i + 1];
    legs_[i].seconds = stop.seconds.value_or(
        std::ceil(2 * ramp_seconds + legs_[i].flight.length() / doublings_per_second));
    (stop.seconds ? fixed : flexible) += legs_[i].seconds;
    fixed += stop.hold;
  }
  seconds_ = film.seconds.value_or(fixed + flexible);
  if (flexible > 0 ? seconds_ <= fixed : std::abs(seconds_ - fixed) > 1e-6) {
    throw InputError(
        fmt::format("the film cannot last {:g} s, since its stops' own times add up to {:g} s",
                    seconds_, fixed));
  }
  if (!(seconds_ <= max_film_seconds)) {
    throw InputError(
        fmt::format("a film may last up to {} seconds, not {:g}", max_film_seconds, seconds_));
  }
  double time = 0;
  for (size_t i = 0; i < legs_.size(); ++i) {
    if (!film.stops[i + 1].seconds) legs_[i].seconds *= (seconds_ - fixed) / flexible;
    legs_[i].start = time + film.stops[i].hold;
    time = legs_[i].start + legs_[i].seconds;
  }
}

double Timeline::distance() const {
  double sum = 0;
  for (const Leg& leg : legs_) sum += leg.flight.length();
  return sum;
}

Timeline::Moment Timeline::at(int frame) const {
  const bool is_last = frame + 1 >= frames_;
  const double share = is_last ? 1 : static_cast<double>(frame) / (frames_ - 1);
  const double time = share * seconds_;
  const auto leg =
      is_last ? legs_.end() - 1
              : std::ranges::lower_bound(legs_.begin() + 1, legs_.end(), time, {}, &Leg::start) - 1;
  const double elapsed = std::max(time - leg->start, 0.0);
  const double covered = is_last || elapsed > leg->seconds ? 1
                         : elapsed > 0                     ? eased(*leg, elapsed / leg->seconds)
                                                           : 0;
  return {static_cast<int>(leg - legs_.begin()), covered * leg->flight.length(),
          std::lerp(leg->first_rotation, leg->last_rotation, covered),
          static_cast<float>(last_offset_ + cycle_ * (share - 1))};
}

View Timeline::view_at(const Moment& moment) const {
  View view = legs_.at(moment.leg).flight.view_at(moment.distance);
  view.rotation = moment.rotation;
  return view;
}

}  // namespace mscope
