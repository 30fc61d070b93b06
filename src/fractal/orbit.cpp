#include "fractal/orbit.h"

#include <fmt/format.h>

#include "base/error.h"
#include "fractal/step_derivatives.h"

namespace mscope {

namespace {

constexpr int64_t tiny_exponent = -900;

double norm_of(std::complex<double> z) { return z.real() * z.real() + z.imag() * z.imag(); }

double size_of_c(const OrbitStart& start) {
  return ComplexExp(start.c_re.approximate(), start.c_im.approximate()).abs().to_double();
}

/// The orbit ends before a step whose power of z would be larger than this. For z^2 + c, its square
/// root is twice the bound on the Julia set of c, but at least 4.
double largest_power(const OrbitStart& start) {
  return std::max(std::pow(1 + std::sqrt(1 + 4 * size_of_c(start)), 2), 16.0);
}

}  // namespace

Orbit::Orbit(const OrbitStart& start, int64_t settled_bits)
    : formula_(start.formula),
      first_phase_(start.phase),
      has_folds_(std::ranges::any_of(formula_.cycle(), &Phase::has_fold)),
      iterator_(make_iterator(start, largest_power(start))),
      fraction_bits_(start.fraction_bits),
      step_values_(formula_.values_per_step()),
      settled_bits_(settled_bits) {
  for (const Phase& phase : formula_.cycle()) {
    // Pixels escape at 256, so there is no use in going on beyond that.
    escape_norms_.push_back(std::min(std::pow(largest_power(start), 2.0 / phase.degree), 65536.0));
  }
  append(step_values_.front() = {start.z_re.approximate(), start.z_im.approximate()});
  if (has_escaped()) end_ = End::escaped;
}

void Orbit::append(PartsExp value) {
  const auto narrowed = [](FloatExp part) {
    return part.exponent < tiny_exponent ? 0 : part.to_double();
  };
  const std::complex z(narrowed(value.re), narrowed(value.im));
  const bool loses_a_part =
      (z.real() == 0 && value.re.mantissa != 0) || (z.imag() == 0 && value.im.mantissa != 0);
  // Without folds, a part that is far smaller than the other has no effect.
  if (loses_a_part && (has_folds_ || norm_of(z) == 0)) {
    tiny_values_.emplace_hint(tiny_values_.end(), values_.size(), value);
  }
  values_.push_back(z);
}

PartsExp Orbit::exact(int64_t step, size_t value) const {
  const size_t index = step * step_values_.size() + value;
  const std::complex<double> z = values_[index];
  const auto tiny = z.real() == 0 || z.imag() == 0 ? tiny_values_.find(index) : tiny_values_.end();
  return tiny == tiny_values_.end() ? PartsExp{z.real(), z.imag()} : tiny->second;
}

bool Orbit::has_escaped() const {
  return norm_of(values_.back()) > escape_norms_[phase_number(steps_)];
}

bool Orbit::reaches(OrbitGoal goal) const {
  return end_ != End::open || steps() >= goal.steps || nucleus_exponent_ < goal.cut_exponent;
}

int64_t Orbit::steps_for(OrbitGoal goal) const {
  const auto too_far = nearest_periods_.lower_bound(goal.cut_exponent);
  const int64_t cut = too_far == nearest_periods_.begin() ? steps() : std::prev(too_far)->second;
  return std::min(cut, goal.steps);
}

// Whether the orbit is attracted to a cycle and can end here. An orbit outside the set also
// contracts after each close pass by 0, but it expands again before its length has grown by a
// factor of the formula's degree. So an orbit counts as attracted only after contracting for that
// long. It then runs on to its cycle's nearest pass by 0, because pixels rebase at the orbit's end,
// and adding a larger reference value there would round away the differences between them.
bool Orbit::has_settled(ComplexExp z) {
  // The floor is the smallest value that the orbit's precision can resolve.
  const FloatExp floor(1, -2 * fraction_bits_);
  const FloatExp norm = FloatExp(z.re * z.re + z.im * z.im, 2 * z.exponent) + floor;
  if (formula_.is_quadratic()) {
    contraction_ = contraction_ * norm * 4.0;
  } else {
    const FloatExp growth = growth_of(phase_at(steps_), z.abs());
    contraction_ = contraction_ * (growth * growth + floor);
  }
  if (contraction_.exponent > -2 * settled_bits_) last_expanding_step_ = steps();
  const int64_t settling = formula_.highest_degree() * last_expanding_step_ + 512;
  nearest_pass_ = steps() > settling ? std::min(nearest_pass_, norm.exponent) : INT64_MAX;
  return steps() > 2 * settling && norm.exponent <= nearest_pass_ + 4;
}

void Orbit::make_step() {
  const PartsExp next = iterator_->step(std::span(step_values_).subspan(1));
  const ComplexExp z = next.joined();
  // One step of Newton's method estimates the distance to a minibrot of this period.
  if (formula_.is_quadratic()) {
    derivative_ = step_values_.front().joined() * derivative_ * FloatExp(2) + ComplexExp(1.0, 0.0);
    nucleus_exponent_ = z.exponent - derivative_.exponent + 2;
  } else {
    jacobian_ =
        derivatives_of(phase_at(steps_), step_values_).jacobian * jacobian_ + MatrixExp::identity();
    const int64_t inverse = jacobian_.inverse().exponent;
    nucleus_exponent_ = inverse == zero_exponent ? INT64_MAX : z.exponent + inverse + 3;
  }
  std::for_each(step_values_.begin() + 1, step_values_.end(),
                [&](PartsExp inner) { append(inner); });
  append(step_values_.front() = next);
  ++steps_;

  if (nearest_periods_.empty() || nucleus_exponent_ < nearest_periods_.begin()->first) {
    nearest_periods_.emplace_hint(nearest_periods_.begin(), nucleus_exponent_, steps_);
  }
  if (has_escaped()) {
    end_ = End::escaped;
  } else if (has_settled(z)) {
    end_ = End::attracted;
  }
}

void Orbit::extend(OrbitGoal goal, const Progress& progress, const std::stop_token& stop) {
  const int64_t first = steps();
  Clock::time_point reported = Clock::now();
  while (!reaches(goal)) {
    if (steps() == max_steps) {
      throw std::runtime_error(fmt::format(
          "the reference orbit neither escapes nor repeats within {} steps, the most that is kept "
          "in memory; lower the iteration limit, or centre the view on a minibrot",
          max_steps));
    }
    throw_if_stopped(stop);
    if (progress && steps() % 64 == 0 && milliseconds_since(reported) > 50) {
      reported = Clock::now();
      progress("reference orbit",
               static_cast<double>(steps() - first) / static_cast<double>(goal.steps - first));
    }
    make_step();
  }
}

}  // namespace mscope
