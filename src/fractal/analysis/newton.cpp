#include "fractal/analysis/newton.h"

#include <fmt/format.h>

#include <numbers>
#include <vector>

#include "base/system.h"
#include "fractal/analysis/newton_parts.h"
#include "fractal/formula/step_derivatives.h"
#include "fractal/orbit/fixed_point.h"

namespace mscope {

namespace newton {

constexpr size_t max_candidates = 16;

Stretch stretch_that_undoes(const MatrixExp& m) {
  const FloatExp scale = mean_scale(m);
  const double factor = scale.mantissa == 0 ? 1 : (m.norm() / scale).to_double();
  if (factor < 1.0001) return {};
  // The matrix lengthens this direction most, so the picture is stretched across it.
  const double longest = std::atan2(2 * (m.xx * m.xy + m.yx * m.yy),
                                    m.xx * m.xx + m.yx * m.yx - m.xy * m.xy - m.yy * m.yy) /
                         2;
  return {std::min(factor, most_automatic_stretch), longest * 180 / std::numbers::pi + 90};
}

bool LikelyPeriods::note(int64_t period, ComplexExp move, FloatExp size) {
  const FloatExp distance = unstretched(search_.stretch, move).abs();
  if (distance <= search_.near) {
    close_.push_back(period);
    // Stop at four times the first period found: higher periods are slow to try, and their
    // minibrots are far smaller.
    return close_.size() < max_candidates && period <= 4 * close_.front();
  }
  if (distance < nearest_) {
    nearest_ = distance;
    records_.push_back(period);
    if (under_.size() < 4 && distance < size * 1.5) under_.push_back(period);
  }
  return true;
}

std::vector<int64_t> LikelyPeriods::best_first() const {
  std::vector<int64_t> periods = under_;
  periods.insert(periods.end(), close_.begin(), close_.end());
  std::copy_n(records_.rbegin(), std::min(records_.size(), max_candidates),
              std::back_inserter(periods));
  return periods;
}

}  // namespace newton

namespace {

using newton::bits_for;
using newton::mean_scale;
using newton::power_of_ten;
using newton::stretch_that_undoes;
using newton::Watch;

const ComplexExp one(1, 0);

/// An orbit from z_1 on, with its derivatives. Only z is kept at full precision, because an error
/// in a derivative merely slows Newton's method down.
class ExactOrbit {
 public:
  ExactOrbit(const Formula& formula, const Decimal& re, const Decimal& im, int64_t bits)
      : formula_(formula),
        bits_(bits),
        iterator_(make_iterator({{}, {}, re, im, bits, formula, 0, processor_threads()}, 0x1p60)),
        values_(formula.values_per_step()) {
    values_.front() = iterator_->step(std::span(values_).subspan(1), bits_);
    z = values_.front().joined();
  }

  /// Needs can_step().
  void step() {
    const PartsExp next = iterator_->step(std::span(values_).subspan(1), bits_);
    const MatrixExp jacobian = jacobian_of(phase(), values_);
    if (formula_.is_quadratic()) {
      dcdc_ = (z * dcdc_ + (dc * one) * (dc * one)) * 2.0;
      dcdz_ = (z * dcdz_ + (dc * one) * (dz_ * one)) * 2.0;
    } else if (z != ComplexExp()) {
      bend_ = bend_ + dz_.norm() * ((phase().degree - 1) / 2.0) / z.abs();
    }
    dc = jacobian * dc + MatrixExp::identity();
    dz_ = jacobian * dz_;
    values_.front() = next;
    z = next.joined();
    ++n;
  }

  bool escaped() const { return z.exponent >= 2 || !can_step(); }
  /// Whether the next step's values fit in fixed point.
  bool can_step() const { return z.exponent < 0 || z.abs().log2() * phase().degree < 60; }
  /// Whether the next step has the first phase, so that z could be the 0 that began the orbit.
  bool may_be_period() const { return n % formula_.cycle_length() == 0; }

  /// From the nearest nucleus of period n to c, to the first order. Absent if that is undefined.
  std::optional<ComplexExp> newton_step() const {
    const MatrixExp inverse = dc.inverse();
    if (inverse.exponent == zero_exponent) return std::nullopt;
    return inverse * z;
  }

  /// size() and is_minibrot() are valid only when c is at or near a nucleus of period n.
  ComplexExp size() const {
    if (formula_.is_quadratic()) return one / (dc * (dz_ * one));
    return one * (julia_size() / mean_scale(dc));
  }
  bool is_minibrot() const {
    if (formula_.is_quadratic()) {
      // 0 for a perfect cardioid and 1 for a perfect disc.
      const ComplexExp shape = -(dcdc_ / (dc * one * 2.0) + dcdz_ / (dz_ * one)) * size();
      return shape.abs() < (shape - one).abs();
    }
    // Across a minibrot's small Julia set, the steps after the first are nearly linear. A bulb's
    // small Julia sets touch each other, and this figure is about 0.2 or more.
    return bend_.log2() + julia_size().log2() * formula_.phases().front().degree < std::log2(0.1);
  }

  int64_t n = 1;
  ComplexExp z;
  MatrixExp dc = MatrixExp::identity();

 private:
  const Phase& phase() const { return formula_.phases()[n % formula_.cycle_length()]; }

  /// One period takes a small z to dz_ z^d, which has its fixed points at this distance from 0.
  FloatExp julia_size() const {
    if (dz_.exponent == zero_exponent) return 1;
    const FloatExp scale = mean_scale(dz_).mantissa == 0 ? dz_.norm() : mean_scale(dz_);
    return FloatExp::exp2(-scale.log2() / std::max(formula_.phases().front().degree - 1, 1));
  }

  const Formula& formula_;
  int64_t bits_;
  std::unique_ptr<FixedPointIterator> iterator_;
  std::vector<PartsExp> values_;
  MatrixExp dz_ = MatrixExp::identity();
  ComplexExp dcdc_, dcdz_;
  FloatExp bend_;  // The relative second-order term of z_n, for each unit of a change in z_1.
};

/// |z_n / z_n'| estimates the distance to a nucleus of period n.
std::vector<int64_t> likely_periods(const MinibrotSearch& search, const Watch& watch) {
  if (search.formula.is_typed()) return newton::likely_typed_periods(search, watch);
  ExactOrbit orbit(search.formula, search.re, search.im,
                   bits_for(search.near / search.stretch.amount()));
  newton::LikelyPeriods periods(search);
  for (; !orbit.escaped() && orbit.n <= search.max_period; orbit.step()) {
    watch("finding the period", orbit.n, search.max_period);
    const std::optional<ComplexExp> move = orbit.newton_step();
    if (move && orbit.may_be_period() && !periods.note(orbit.n, *move, orbit.size().abs())) break;
  }
  return periods.best_first();
}

std::optional<Minibrot> converge(const MinibrotSearch& search, int64_t period, bool with_bulbs,
                                 const Watch& watch) {
  if (search.formula.is_typed()) return newton::converge_typed(search, period, with_bulbs, watch);
  FloatExp resolution = std::min(search.near, power_of_ten(-newton::least_places));
  // A floor on the resolution. Far from a nucleus the size estimate can be much too small, and
  // would call for needless precision.
  const FloatExp finest = FloatExp::exp2(resolution.log2() * 2 * search.formula.highest_degree());
  Decimal re = search.re;
  Decimal im = search.im;
  ComplexExp travelled;
  FloatExp last_step = search.far;
  // With derivatives in doubles, a step gains at most 16 digits. So only the steps that gain little
  // count towards giving up.
  for (int step = 1, slow_steps = 0; slow_steps < 64; ++step) {
    const std::string stage = fmt::format("period {}, Newton step {}", period, step);
    ExactOrbit orbit(search.formula, re, im, bits_for(resolution));
    for (; orbit.n < period; orbit.step()) {
      watch(stage, orbit.n, period);
      if (!orbit.can_step()) return std::nullopt;
      // Newton's method is converging on a nucleus whose period divides this one, so switch to that
      // period.
      if (period % orbit.n == 0 && orbit.may_be_period() &&
          orbit.z.abs() < mean_scale(orbit.dc) * last_step * 1e-6) {
        period = orbit.n;
        break;
      }
    }
    const std::optional<ComplexExp> move = orbit.newton_step();
    if (!move) return std::nullopt;
    travelled = travelled + *move;
    if (unstretched(search.stretch, travelled).abs() > search.far * 2.0) return std::nullopt;

    const FloatExp size = orbit.size().abs();
    if (move->abs() < size * 1e-3 && !with_bulbs && !orbit.is_minibrot()) return std::nullopt;
    const FloatExp wanted = std::max(size * power_of_ten(-newton::places_below_size), finest);
    const bool precise_enough = resolution <= wanted * 1e3;
    resolution = std::min(resolution, wanted);
    re = re.plus(-move->real(), resolution);
    im = im.plus(-move->imag(), resolution);
    if (precise_enough && move->abs() <= resolution) {
      return Minibrot{
          re, im, period, orbit.size(), stretch_that_undoes(orbit.dc), !orbit.is_minibrot()};
    }
    if (move->abs() >= last_step * 1e-3) ++slow_steps;
    last_step = move->abs();
  }
  return std::nullopt;
}

std::optional<Minibrot> first_minibrot(const MinibrotSearch& search, const Watch& watch) {
  for (const int64_t period : likely_periods(search, watch)) {
    std::optional<Minibrot> found = converge(search, period, false, watch);
    if (found && found->period > search.formula.cycle_length()) return found;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Minibrot> find_minibrot(const MinibrotSearch& search, const Progress& progress,
                                      const std::stop_token& stop) {
  const Watch watch{progress, stop};
  if (auto found = first_minibrot(search, watch)) return found;
  if (!search.formula.is_typed() && !std::ranges::any_of(search.formula.cycle(), &Phase::has_fold))
    return std::nullopt;
  // A fold or a pole often hides the nucleus that an orbit points to, so the orbits of points
  // around it are tried too. They lie on a spiral, which reaches half of the way to `far`.
  const int more_points = search.formula.is_typed() ? 8 : 24;
  for (int i = 1; i <= more_points; ++i) {
    const std::complex<double> place = std::polar(std::sqrt(0.25 * i / more_points), 2.4 * i);
    const Stretch inverse{1 / search.stretch.factor, search.stretch.angle};
    const ComplexExp move =
        unstretched(inverse, ComplexExp(place.real(), place.imag()) * search.far);
    MinibrotSearch nearby = search;
    nearby.re = search.re.plus(move.real(), search.near * 1e-12);
    nearby.im = search.im.plus(move.imag(), search.near * 1e-12);
    nearby.far = search.far * 0.75;
    if (auto found = first_minibrot(nearby, watch)) return found;
  }
  return std::nullopt;
}

std::optional<Minibrot> find_centre(const MinibrotSearch& search, int64_t period,
                                    const Progress& progress, const std::stop_token& stop) {
  return converge(search, period, true, {progress, stop});
}

View view_of(const Minibrot& minibrot, const View& from, double share) {
  const double start = from.radius.approximate().log2();
  const double end = (minibrot.size.abs() * 2.4).log2();
  View view = from;
  view.re = minibrot.re;
  view.im = minibrot.im;
  view.stretch = minibrot.stretch;
  view.radius = Decimal::from(FloatExp::exp2(std::lerp(start, end, share)), 4);
  // To show a minibrot's outline, the limit must be about a hundred times its period.
  if (view.iterations) view.iterations = std::max(*view.iterations, 100 * minibrot.period);
  return view;
}

View unskewed(const View& view, int64_t limit, const Progress& progress,
              const std::stop_token& stop) {
  View result = view;
  // Skew comes from adding c after a mirroring, so a Julia set has none.
  result.stretch = {};
  if (view.julia) return result;
  const Watch watch{progress, stop};
  if (view.formula.is_typed()) {
    result.stretch = stretch_that_undoes(newton::typed_skew(view, limit, watch));
    return result;
  }
  const FloatExp radius = view.radius.approximate();
  ExactOrbit orbit(view.formula, view.re, view.im,
                   bits_for(radius / newton::most_automatic_stretch));
  // The picture shows what the orbit does once the whole view has grown to the size of z.
  for (; !orbit.escaped() && orbit.n < limit && mean_scale(orbit.dc) * radius < orbit.z.abs();
       orbit.step()) {
    watch("unskewing", orbit.n, limit);
  }
  result.stretch = stretch_that_undoes(orbit.dc);
  return result;
}

}  // namespace mscope
