// A nucleus of period n is where z_n comes back to z_0, on a cycle that holds a critical point.
// z_0 need not be that point: if it is the point's image, the root is a multiple one.

#include <fmt/format.h>

#include "fractal/analysis/newton_parts.h"
#include "fractal/deep/reference_orbits.h"
#include "fractal/deep/step_bounds.h"
#include "fractal/graph/exact_run.h"
#include "fractal/program/typed_job.h"

namespace mscope::newton {

namespace {

/// An orbit with its derivatives. Only the variables are kept at full precision.
class TypedOrbit {
 public:
  TypedOrbit(const Formula& formula, int64_t limit, int64_t bits)
      : formula_(typed::bound_to({.formula = formula}, {1920, 1080}, limit)),
        layout_(formula_->layout()),
        z_(std::min<size_t>(
            std::find(layout_.active.begin(), layout_.active.end(), true) - layout_.active.begin(),
            layout_.active.size() - 1)),
        run_(layout_.derived, bits, layout_.nodes[typed::start_table],
             layout_.nodes[typed::step_table]) {}

  void start(const Decimal& re, const Decimal& im, ComplexExp offset = {}) {
    run_.start(re, im, offset);
    read_row(typed::start_table);
    first_ = run_.variables();
    tangents_.clear();
    for (const typed::Slope& slope : layout_.derived.by_pixel)
      tangents_.push_back(typed::matrix_of(slope, layout_, typed::start_table, row_));
    first_tangent_ = tangents_[z_];
    n = 0;
    multiplier = 1;
  }

  /// Returns whether the pixel goes on.
  bool step() {
    const bool goes_on = run_.step();
    read_row(typed::step_table);
    typed::carry_forward(tangents_, layout_, row_);
    const typed::Slope& slope = layout_.derived.jacobian[z_][z_];
    if (n++ > 0)
      multiplier = multiplier * typed::matrix_of(slope, layout_, typed::step_table, row_).norm();
    return goes_on;
  }

  /// Returns false if the orbit ends first.
  bool advance_to(int64_t steps, std::string_view stage, const Watch& watch) {
    while (n < steps) {
      watch(stage, n, steps);
      if (!step()) return false;
    }
    return true;
  }

  ComplexExp z() const { return run_.variable(z_); }
  const MatrixExp& by_pixel() const { return tangents_[z_]; }

  /// From the nearest nucleus of period n to the point, over the root's multiplicity.
  std::optional<ComplexExp> newton_step() const {
    const MatrixExp inverse = (by_pixel() + first_tangent_ * -1.0).inverse();
    const ComplexExp move = inverse * run_.minus(first_, z_);
    return inverse.exponent != zero_exponent && typed::is_finite(move) ? std::optional(move)
                                                                       : std::nullopt;
  }

  int64_t n = 0;
  FloatExp multiplier;  ///< The product of the slopes at z_1 to z_n-1.

 private:
  void read_row(typed::Table table) {
    row_.resize(typed::ReferenceLayout::shift(layout_.active.size()));
    for (size_t i = 0; i < layout_.nodes.at(table).size(); ++i) row_.push_back(run_.watched(i));
  }

  std::shared_ptr<const typed::BoundFormula> formula_;
  const typed::ReferenceLayout& layout_;
  size_t z_;
  typed::ExactRun run_;
  typed::ExactValues first_;
  std::vector<ComplexExp> row_;
  std::vector<MatrixExp> tangents_;
  MatrixExp first_tangent_;
};

/// Finds one nucleus to ever more digits.
class NucleusSearch {
 public:
  NucleusSearch(const MinibrotSearch& search, int64_t period, const Watch& watch)
      : found{search.re, search.im, period}, search_(search), watch_(watch) {}

  /// Returns false if Newton's method goes astray.
  bool refine_to(FloatExp resolution) {
    // The difference at a multiple root is a power of the distance to it.
    orbit_.emplace(search_.formula, search_.max_period, 3 * bits_for(resolution));
    std::optional<ComplexExp> last_step;
    ComplexExp last_move;
    for (int slow_steps = 0; slow_steps < 32; ++steps_) {
      orbit_->start(found.re, found.im);
      if (!follow_period(last_move.abs())) return false;
      const std::optional<ComplexExp> step = orbit_->newton_step();
      // At a multiple root itself, the derivative is 0 too.
      if (!step) return last_step.has_value();
      if (last_step && *last_step != *step) {
        const double estimate = (last_move.abs() / (*last_step - *step).abs()).to_double();
        const bool is_whole =
            estimate > 0.5 && estimate < 16.5 && std::abs(estimate - std::round(estimate)) < 0.1;
        multiplicity_ = is_whole ? std::round(estimate) : 1;
      }
      const ComplexExp move = *step * multiplicity_;
      travelled_ = travelled_ + move;
      if (unstretched(search_.stretch, travelled_).abs() > search_.far * 2.0) return false;
      found.re = found.re.plus(-move.real(), resolution);
      found.im = found.im.plus(-move.imag(), resolution);
      if (move.abs() <= resolution) return true;
      if (move.abs() >= last_move.abs() * 1e-3) ++slow_steps;
      last_step = step;
      last_move = move;
    }
    return false;
  }

  /// A minibrot's multiplier grows as a power of the distance from its nucleus, and is 2 at about
  /// its size. Two points near the nucleus give that power. Returns false if there is no such law.
  bool measure(FloatExp resolution) {
    const FloatExp near = resolution * 1e6;
    orbit_->start(found.re, found.im, {near, FloatExp()});
    if (!orbit_->advance_to(found.period, "measuring", watch_)) return false;
    found.stretch = stretch_that_undoes(orbit_->by_pixel());
    const double low = log_multiplier({near, FloatExp()});
    power_ = (log_multiplier({near * 1024, FloatExp()}) - low) / 10;
    if (std::isnan(power_) || power_ <= 0.2 || power_ >= 64) return false;
    found.size = ComplexExp(1.0, 0.0) * (near * FloatExp::exp2((1 - low) / power_));
    return true;
  }

  /// A bulb is too near its parent to keep to that law across its own width.
  bool is_bulb() {
    return std::ranges::any_of(std::array{0.5, -0.5}, [&](double share) {
      return !(std::abs(log_multiplier(found.size * share) - (1 - power_)) < 0.2);
    });
  }

  Minibrot found;

 private:
  /// Takes the orbit once round. If it comes back sooner, that is the true period.
  bool follow_period(FloatExp last_move) {
    const std::string stage = fmt::format("period {}, Newton step {}", found.period, steps_);
    while (orbit_->n < found.period) {
      if (!orbit_->advance_to(orbit_->n + 1, stage, watch_)) return false;
      const auto step = found.period % orbit_->n == 0 ? orbit_->newton_step() : std::nullopt;
      if (step && step->abs() < last_move * 1e-6) found.period = orbit_->n;
    }
    return true;
  }

  double log_multiplier(ComplexExp offset) {
    orbit_->start(found.re, found.im,
                  unstretched({1 / found.stretch.factor, found.stretch.angle}, offset));
    return orbit_->advance_to(found.period + 1, "measuring", watch_) ? orbit_->multiplier.log2()
                                                                     : NAN;
  }

  const MinibrotSearch& search_;
  const Watch& watch_;
  std::optional<TypedOrbit> orbit_;
  ComplexExp travelled_;
  double multiplicity_ = 1;
  double power_ = 1;
  int steps_ = 1;
};

}  // namespace

std::vector<int64_t> likely_typed_periods(const MinibrotSearch& search, const Watch& watch) {
  TypedOrbit orbit(search.formula, search.max_period,
                   bits_for(search.near / search.stretch.amount()) + 64);
  orbit.start(search.re, search.im);
  LikelyPeriods periods(search);
  // Once the search's whole area has been stretched and folded many times, no estimate means much.
  while (orbit.n < search.max_period && orbit.step() &&
         orbit.by_pixel().norm() * search.near < 0x1p40) {
    watch("finding the period", orbit.n, search.max_period);
    const std::optional<ComplexExp> move = orbit.newton_step();
    if (move && !periods.note(orbit.n, *move)) break;
  }
  return periods.best_first();
}

std::optional<Minibrot> converge_typed(const MinibrotSearch& search, int64_t period,
                                       bool with_bulbs, const Watch& watch) {
  NucleusSearch nucleus(search, period, watch);
  FloatExp resolution = std::min(search.near * 1e-20, power_of_ten(-least_places));
  for (int round = 0; round < 6; ++round) {
    if (!nucleus.refine_to(resolution) || !nucleus.measure(resolution)) return {};
    const FloatExp wanted = nucleus.found.size.abs() * power_of_ten(-places_below_size);
    if (resolution <= wanted * 1e3) {
      nucleus.found.is_bulb = nucleus.is_bulb();
      return with_bulbs || !nucleus.found.is_bulb ? std::optional(nucleus.found) : std::nullopt;
    }
    // Far from the nucleus the size can be much too small, and would call for needless precision.
    resolution = std::max(wanted, resolution * resolution * resolution);
  }
  return {};
}

MatrixExp typed_skew(const View& view, int64_t limit, const Watch& watch) {
  const FloatExp radius = view.radius.approximate();
  TypedOrbit orbit(view.formula, limit, bits_for(radius / most_automatic_stretch));
  orbit.start(view.re, view.im);
  while (orbit.n < limit && orbit.step() && mean_scale(orbit.by_pixel()) * radius < orbit.z().abs())
    watch("unskewing", orbit.n, limit);
  return orbit.by_pixel();
}

}  // namespace mscope::newton
