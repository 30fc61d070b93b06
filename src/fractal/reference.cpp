#include "fractal/reference.h"

#include <span>

namespace mscope {

namespace {

/// How much direct iteration along the orbit magnifies rounding. An error at a later step has the
/// effect of an error now, divided by the derivative across the steps between. This sums those
/// effects, and returns the largest sum over all starting steps. |z| is given a floor of
/// 2^handoff_exponent, because a handed-off pixel passes 0 no closer than its own difference.
double rounding_gain(const Orbit& orbit, int64_t steps) {
  const double closest = power_of_two(2 * int64_t{handoff_exponent});
  const std::span<const Phase> cycle = orbit.formula().cycle();
  const int stride = orbit.formula().values_per_step();
  double gain = 0;
  double worst = 0;
  size_t phase = orbit.phase_number(steps);
  for (int64_t i = steps; i >= 0; --i, phase = (phase == 0 ? cycle.size() : phase) - 1) {
    const std::complex<double> z = orbit.values()[i * stride];
    const double size = std::sqrt(std::max(z.real() * z.real() + z.imag() * z.imag(), closest));
    double growth = cycle[phase].degree;
    for (int power = 1; power < cycle[phase].degree; ++power) growth *= size;
    gain = (1 + gain) * (1 / growth);
    worst = std::max(worst, gain);
  }
  return worst;
}

}  // namespace

Reference make_reference(const View& view, const std::vector<Orbit>& orbits, OrbitGoal goal,
                         const std::stop_token& stop) {
  const size_t stride = view.formula.values_per_step();
  const bool quadratic = view.formula.is_quadratic();
  Reference reference{view.re, view.im};
  for (const Orbit& orbit : orbits) {
    reference.roots.push_back(static_cast<int32_t>(reference.tree.nodes.size()));
    const int64_t steps = orbit.steps_for(goal);
    const auto values = std::span(orbit.values()).first(steps * stride + 1);
    (quadratic ? append_quadratic_skips : append_general_skips)(
        orbit, steps, static_cast<int32_t>(reference.orbit.size() / stride), reference.tree, stop);
    reference.orbit.insert(reference.orbit.end(), values.begin(), values.end());
    reference.orbit.resize(reference.orbit.size() + stride - 1);
    reference.steps += steps;
    reference.rounding_gain = std::max(reference.rounding_gain, rounding_gain(orbit, steps));
  }
  if (view.julia) reference.first_node = reference.roots.back();
  reference.roots.resize(view.formula.cycle_length());
  const Orbit& zero = orbits.front();
  reference.zero_is_attracted =
      zero.end() == Orbit::End::attracted && zero.steps_for(goal) == zero.steps();
  return reference;
}

}  // namespace mscope
