#include "export/film/path/leg.h"

#include <algorithm>
#include <numbers>

namespace mscope {

namespace {

// Speeds that are easy to watch.
constexpr double doublings_per_second = 1.5;
constexpr double seconds_per_lap = 17;
constexpr double least_seconds = 3;
constexpr double dissolve_seconds = 1.5;

constexpr const char* flight_key = "flight";
constexpr const char* rotation_key = "rotation";
constexpr const char* limit_key = "iterations";

}  // namespace

double first_progress(const std::function<bool(double)>& has_passed) {
  if (has_passed(0)) return 0;
  double before = 0;
  double after = 1;
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (before + after) / 2;
    (has_passed(middle) ? after : before) = middle;
  }
  return after;
}

Leg::Leg(const End& from, const End& to, const FilmStop& way, std::string_view what)
    : ends_{from, to},
      flight_(from.location.view, to.location.view),
      morph_(from.location, to.location, way, what),
      easing_(way.easing),
      turn_(360 * turns_to_reach(from.location.view.rotation / 360, to.location.view.rotation / 360,
                                 way.spin)),
      // Anywhere else, a limit belongs to its own view.
      moves_limit_(flight_.length() == 0 && from.location.view.iterations &&
                   to.location.view.iterations &&
                   from.location.view.iterations != to.location.view.iterations),
      changes_(easing_, 0) {}

double Leg::natural_seconds() const {
  return std::ceil(least_seconds + std::max(flight_.length() / doublings_per_second,
                                            morph_.laps() * seconds_per_lap));
}

void Leg::set_time(double start, double seconds) {
  start_ = start;
  changes_ = {easing_, seconds};
  changes_.add(flight_key, flight_.length());
  changes_.add(rotation_key, turn_);
  morph_.list_changes(changes_);
}

Leg::Movement Leg::heading_at(int end) const {
  const double step = std::min(1e-5, flight_.length());
  const View from = flight_.view_at(end == 0 ? 0 : flight_.length() - step);
  const View to = flight_.view_at(end == 0 ? step : flight_.length());
  const FloatExp radius = from.radius.approximate();
  return {(centre_offset(from, to) * (FloatExp(1 / step) / radius)).to_double(),
          (to.radius.approximate() / radius).log2() / step};
}

void Leg::carry_through(Leg& before, Leg& after) {
  if (before.seconds() == 0 || after.seconds() == 0) return;
  Changes::carry_others_through(flight_key, before.changes_, after.changes_);
  if (before.flight_.length() == 0 || after.flight_.length() == 0) return;
  const Movement in = before.heading_at(1);
  const Movement out = after.heading_at(0);
  const auto as_seen = [&](std::complex<double> pan) {
    return unstretched(after.ends_[0].location.view.stretch, {pan.real(), pan.imag()}).to_double() /
           std::numbers::ln2;
  };
  // This is the cosine of the corner. The film comes to rest where it turns back.
  const double agreement =
      (as_seen(in.pan) * std::conj(as_seen(out.pan))).real() + in.rise * out.rise;
  if (agreement < 0.05) return;
  const double speed =
      Changes::carry_through(flight_key, before.changes_, after.changes_, std::min(agreement, 1.0));
  // A plain zoom keeps its heading, so that it can still be made from keyframes.
  const double share = in.pan == 0.0 ? 0 : out.pan == 0.0 ? 1 : 0.5;
  const Movement corner{(out.pan - in.pan) * speed, (out.rise - in.rise) * speed};
  if (in.pan == 0.0 && out.pan == 0.0) return;
  before.swerves_[1] = {corner.pan * share, corner.rise * share};
  after.swerves_[0] = {corner.pan * (share - 1), corner.rise * (share - 1)};
}

Leg::Movement Leg::swerve_at(double progress) const {
  const int end = progress < 0.5 ? 0 : 1;
  const double since_end = progress - end;
  const double left = std::max(1 - std::abs(since_end) / changes_.ramp(), 0.0);
  const double time = since_end * seconds() * left * left * left;
  return {swerves_.at(end).pan * time, swerves_.at(end).rise * time};
}

double Leg::covered(double progress) const { return changes_.share(flight_key, progress); }

double Leg::progress_at(double share) const {
  return share >= 1 ? 1
                    : first_progress([&](double progress) { return covered(progress) >= share; });
}

double Leg::rotation_at(double progress) const {
  const double share = changes_.share(rotation_key, progress);
  const int end = share < 0.5 ? 0 : 1;
  return ends_.at(end).location.view.rotation + turn_ * (share - end);
}

View Leg::view_at(double progress, int side) const {
  View view = flight_.view_at(covered(progress) * flight_.length());
  if (progress <= 0 || progress >= 1) {
    const View& stop = ends_.at(progress <= 0 ? 0 : 1).location.view;
    view.iterations = stop.iterations;
    view.julia = stop.julia;
  } else if (moves_limit_) {
    const auto first = static_cast<double>(ends_[0].location.view.iterations.value_or(1));
    const auto last = static_cast<double>(ends_[1].location.view.iterations.value_or(1));
    view.iterations =
        std::llround(first * std::pow(last / first, changes_.share(limit_key, progress)));
  } else if (changes_the_set()) {
    view.iterations = flight_.limit_on_the_way();
  }
  view.rotation = rotation_at(progress);
  morph_.apply_to(view, changes_, progress, side);
  const auto [pan, rise] = swerve_at(progress);
  if (pan == 0.0 && rise == 0) return view;
  view.radius = Decimal::from(view.radius.approximate() * FloatExp::exp2(rise));
  return moved(view, ComplexExp(pan.real(), pan.imag()) * view.radius.approximate());
}

Colouring Leg::colouring_at(double progress, int side) const {
  return morph_.colouring_at(changes_, progress, side);
}

double Leg::dissolved(double progress) const {
  if (!morph_.has_sides()) return 0;
  const double speed = std::max(seconds() / dissolve_seconds, 1.0);
  const double t = std::clamp(0.5 + (progress - 0.5) * speed, 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

std::optional<Flight::Magnification> Leg::magnification_at(double progress) const {
  const auto [pan, rise] = swerve_at(progress);
  if (changes_the_set() || pan != 0.0 || rise != 0) return std::nullopt;
  return flight_.magnification_at(covered(progress) * flight_.length());
}

}  // namespace mscope
