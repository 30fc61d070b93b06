#include "export/film/path/timeline.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "fractal/analysis/whole_set.h"

namespace mscope {

namespace {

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

/// A stop with no view is the whole set around a neighbour, and takes up any part of a turn.
Leg::End end_at(const Film& film, size_t index, Size size) {
  const FilmStop& stop = film.stops[index];
  const bool is_last = index + 1 == film.stops.size();
  const FilmStop& giver = stop.view ? stop : film.stops[is_last ? index - 1 : index + 1];
  if (!giver.view)
    throw InputError(fmt::format("stop {} needs a place, or a neighbour with one", index + 1));
  validate(*giver.view);
  Leg::End end{{*giver.view, stop.colouring.value_or(giver.colouring.value_or(film.colouring))}};
  View& view = end.location.view;
  if (!stop.view) {
    view = whole_set_around(view, size);
    view.rotation += 360 * (is_last ? stop.spin : -giver.spin);
    end.composed = stop.colouring || (index > 0 && !is_last);
  }
  if (film.limit) view.iterations = film.limit;
  return end;
}

/// Whether two locations give one picture.
bool look_alike(Location first, const Location& last) {
  const auto align = [](auto& a, auto b, double period) {
    if (std::abs(std::remainder(a - b, period)) < 1e-6 * period) a = b;
  };
  align(first.view.rotation, last.view.rotation, 360);
  align(first.colouring.light_angle, last.colouring.light_angle, 360);
  align(first.colouring.offset, last.colouring.offset, 1);
  return first == last;
}

}  // namespace

Timeline::Timeline(const Film& film, Size size) : cycle_(film.cycle) {
  const std::vector<FilmStop>& stops = film.stops;
  if (stops.size() < 2) throw InputError("a film needs at least two stops");
  for (size_t i = 1; i < stops.size(); ++i) {
    const Leg::End from = end_at(film, i - 1, size);
    legs_.emplace_back(from, end_at(film, i, size), stops[i], fmt::format("stop {}", i + 1));
  }
  share_out_time(film);
  frames_ = std::max(1, static_cast<int>(std::lround(seconds_ * film.fps.per_second())));
  Location first = legs_.front().end(0).location;
  first.colouring.offset -= static_cast<float>(std::remainder(cycle_, 1));
  loops_ = look_alike(first, legs_.back().end(1).location);
  for (size_t i = 1; i < legs_.size(); ++i) {
    if (stops[i].hold == 0) Leg::carry_through(legs_[i - 1], legs_[i]);
  }
  if (loops_ && stops.front().hold + stops.back().hold == 0)
    Leg::carry_through(legs_.back(), legs_.front());
}

void Timeline::share_out_time(const Film& film) {
  double fixed = film.stops.front().hold;
  double flexible = 0;
  for (size_t i = 0; i < legs_.size(); ++i) {
    const FilmStop& stop = film.stops[i + 1];
    (stop.seconds ? fixed : flexible) += stop.seconds.value_or(legs_[i].natural_seconds());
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
    const std::optional<double>& own = film.stops[i + 1].seconds;
    legs_[i].set_time(time + film.stops[i].hold,
                      own ? *own : legs_[i].natural_seconds() * (seconds_ - fixed) / flexible);
    time = legs_[i].start() + legs_[i].seconds();
  }
}

double Timeline::distance() const {
  double sum = 0;
  for (const Leg& leg : legs_) sum += leg.flight().length();
  return sum;
}

Timeline::Moment Timeline::at(double frame) const {
  if (loops_) return at_time(seconds_ * (frame / frames_ - std::floor(frame / frames_)));
  return at_time(frame >= frames_ - 1 ? seconds_ : seconds_ * frame / (frames_ - 1));
}

Timeline::Moment Timeline::at_time(double time) const {
  if (time >= seconds_) return {static_cast<int>(legs_.size()) - 1, 1, seconds_};
  const auto leg =
      std::ranges::lower_bound(legs_.begin() + 1, legs_.end(), time, {}, &Leg::start) - 1;
  const double elapsed = time - leg->start();
  return {static_cast<int>(leg - legs_.begin()),
          elapsed <= 0                ? 0
          : elapsed >= leg->seconds() ? 1
                                      : elapsed / leg->seconds(),
          std::max(time, 0.0)};
}

View Timeline::view_at(const Moment& moment, std::optional<int> side) const {
  const Leg& leg = legs_.at(moment.leg);
  return leg.view_at(moment.progress, side.value_or(leg.nearer_side(moment.progress)));
}

Colouring Timeline::colouring_at(const Moment& moment, std::optional<int> side) const {
  const Leg& leg = legs_.at(moment.leg);
  Colouring colouring =
      leg.colouring_at(moment.progress, side.value_or(leg.nearer_side(moment.progress)));
  if (cycles() && seconds_ > 0)
    colouring.offset +=
        static_cast<float>(std::remainder(cycle_ * (moment.time / seconds_ - 1), 1));
  return colouring;
}

}  // namespace mscope
