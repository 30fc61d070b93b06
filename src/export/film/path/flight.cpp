#include "export/film/path/flight.h"

#include <algorithm>
#include <numbers>

namespace mscope {

namespace {

using std::numbers::ln2;

/// Centres that are this share of the larger radius apart look the same: it is a tenth of a pixel.
constexpr double negligible_offset = 1e-4;
/// The centre moves within this many doublings of the flight's highest point.
constexpr double crossing_reach = 3.5;

double log2_cosh(double s) {
  return (std::abs(s) + std::log1p(std::exp(-2 * std::abs(s)))) / ln2 - 1;
}

double inverse_sinh(FloatExp x) {
  if (x.abs() < FloatExp(1e15)) return std::asinh(x.to_double());
  return std::copysign((x.abs().log2() + 1) * ln2, x.mantissa);
}

/// A stretch as a point of the plane, so that stretches in different directions can be blended. Its
/// angle is doubled because a half turn changes nothing.
std::complex<double> as_point(const Stretch& stretch) {
  return std::log(stretch.factor) * std::polar(1.0, stretch.angle * std::numbers::pi / 90);
}

}  // namespace

Stretch stretch_between(const Stretch& from, const Stretch& to, double t) {
  if (from == to) return to;
  const std::complex<double> point = as_point(from) + (as_point(to) - as_point(from)) * t;
  return {std::min(std::exp(std::abs(point)), Stretch::max_factor),
          std::arg(point) * 90 / std::numbers::pi};
}

Flight::Flight(const View& from, const View& to)
    : ends_{from, to},
      rise_((to.radius.approximate() / from.radius.approximate()).log2()),
      deeper_(rise_ > 0 ? 0 : 1),
      length_(std::abs(rise_)),
      offset_(centre_offset(from, to)) {
  for (View& end : ends_) end.rotation = deeper_end().rotation;
  plan_crossing();
  plan_stretch();
}

void Flight::plan_crossing() {
  const FloatExp first = ends_[0].radius.approximate();
  const FloatExp last = ends_[1].radius.approximate();
  const FloatExp gap = unstretched(ends_.at(1 - deeper_).stretch, offset_).abs();
  if (gap < std::max(first, last) * negligible_offset) {
    ends_.at(1 - deeper_).re = deeper_end().re;
    ends_.at(1 - deeper_).im = deeper_end().im;
    return;
  }
  // The geodesic is a half circle through both ends. These are the ends' distances from its middle.
  const FloatExp difference = (last * last - first * first) / gap;
  const double s = -inverse_sinh((gap + difference) / (first * 2.0));
  first_s_ = s;
  length_ = (inverse_sinh((gap - difference) / (last * 2.0)) - s) / ln2;
  const double highest = std::clamp(-s / ln2, 0.0, length_);
  crossing_ = {std::max(highest - crossing_reach, 0.0),
               std::min(highest + crossing_reach, length_)};
}

// Folds skew a view by a factor F by the time that it has been magnified about F^2 times, and
// seldom much more after that. So a stretch is complete by then.
void Flight::plan_stretch() {
  if (as_point(ends_[0].stretch) == as_point(ends_[1].stretch)) return;
  length_ = std::max(length_, 1e-3);
  const double highest =
      first_s_ ? std::clamp(-*first_s_ / ln2, 0.0, length_) : (deeper_ == 0 ? length_ : 0);
  const auto reach = [](const View& end) { return 3 + 2 * std::log2(end.stretch.amount()); };
  stretching_ = {std::max(highest - reach(ends_[0]), 0.0),
                 std::min(highest + reach(ends_[1]), length_)};
}

double Flight::rise_at(double distance) const {
  if (distance >= length_) return rise_;
  if (!first_s_) return rise_ * distance / length_;
  return log2_cosh(*first_s_) - log2_cosh(*first_s_ + distance * ln2);
}

double Flight::share_crossed(double distance) const {
  if (!crossing_ || !first_s_) return deeper_;
  const auto [begin, end] = *crossing_;
  if (distance <= begin || distance >= end) return distance <= begin ? 0 : 1;
  // This is (tanh s - tanh a) / (tanh b - tanh a), in a form that does not cancel.
  double share = std::sinh((distance - begin) * ln2) * std::cosh(*first_s_ + end * ln2) /
                 (std::sinh((end - begin) * ln2) * std::cosh(*first_s_ + distance * ln2));
  // Where the geodesic is cut short, the centre must still start and stop without a jolt.
  const double time = (distance - begin) / (end - begin);
  if (begin > 0) share *= 1 - std::pow(1 - time, 4);
  if (end < length_) share = 1 - (1 - share) * (1 - std::pow(time, 4));
  return share;
}

Stretch Flight::stretch_at(double distance) const {
  if (!stretching_) return deeper_end().stretch;
  const auto [begin, end] = *stretching_;
  if (distance <= begin || distance >= end) return ends_.at(distance <= begin ? 0 : 1).stretch;
  const double t = (distance - begin) / (end - begin);
  return stretch_between(ends_[0].stretch, ends_[1].stretch, t * t * (3 - 2 * t));
}

std::optional<Flight::Magnification> Flight::magnification_at(double distance) const {
  const auto is_before = [&](const auto& part) { return !part || distance <= part->front(); };
  const auto is_after = [&](const auto& part) { return !part || distance >= part->back(); };
  const bool before = is_before(crossing_) && is_before(stretching_);
  const bool after = is_after(crossing_) && is_after(stretching_);
  if (!before && !after) return std::nullopt;
  const int end = before && after ? deeper_ : static_cast<int>(after);
  return Magnification{end, std::max(rise_at(distance) - end * rise_, 0.0)};
}

// A limit belongs to its own view, unless both ends have been given the same.
std::optional<int64_t> Flight::limit_on_the_way() const {
  return ends_[0].iterations == ends_[1].iterations ? ends_[0].iterations : std::nullopt;
}

View Flight::view_of(Magnification magnification) const {
  View view = ends_.at(magnification.end);
  if (magnification.height != 0) {
    view.radius = Decimal::from(view.radius.approximate() * FloatExp::exp2(magnification.height));
    view.iterations = limit_on_the_way();
  }
  return view;
}

View Flight::view_at(double distance) const {
  if (const auto magnification = magnification_at(distance)) return view_of(*magnification);
  // The centre is measured from the nearer end, so that it has that end's precision.
  const double share = share_crossed(distance);
  const int end = share < 0.5 ? 0 : 1;
  View view = view_of({end, rise_at(distance) - end * rise_});
  view.stretch = stretch_at(distance);
  view.iterations = limit_on_the_way();
  return moved(view, offset_ * FloatExp(share - end));
}

}  // namespace mscope
