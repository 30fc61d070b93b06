#include "fractal/orbit/reference.h"

#include <span>

#include "base/parallel.h"
#include "fractal/deep/typed_reference.h"
#include "fractal/orbit/orbit.h"

namespace mscope {

namespace {

/// How much direct iteration along the orbit magnifies rounding. An error at a later step has the
/// effect of an error now, divided by the derivative across the steps between. This sums those
/// effects, and returns the largest sum over all starting steps. |z| is given a floor of
/// 2^handoff_exponent, because a handed-off pixel passes 0 no closer than its own difference.
double rounding_gain(const Orbit& orbit, int64_t first, int64_t last) {
  const double closest = power_of_two(2 * int64_t{handoff_exponent});
  const std::span<const Phase> cycle = orbit.formula().cycle();
  const int stride = orbit.formula().values_per_step();
  std::vector<std::complex<double>> values((last - first) * stride + 1);
  orbit.values().read(first * stride, values);
  double gain = 0;
  double worst = 0;
  size_t phase = orbit.phase_number(last);
  for (int64_t i = last - first; i >= 0; --i, phase = (phase == 0 ? cycle.size() : phase) - 1) {
    const std::complex<double> z = values[i * stride];
    const double size = std::sqrt(std::max(z.real() * z.real() + z.imag() * z.imag(), closest));
    double growth = cycle[phase].degree;
    for (int power = 1; power < cycle[phase].degree; ++power) growth *= size;
    gain = (1 + gain) * (1 / growth);
    worst = std::max(worst, gain);
  }
  return worst;
}

/// The sums begin afresh in each piece. A crawl that fills a piece has a huge gain within it.
double rounding_gain(const Orbit& orbit, int64_t steps) {
  std::vector<double> gains(steps / piece_steps + 1);
  parallel_for(gains.size(), [&](size_t piece) {
    const int64_t first = static_cast<int64_t>(piece) * piece_steps;
    gains[piece] = rounding_gain(orbit, first, std::min(first + piece_steps, steps));
  });
  return std::ranges::max(gains);
}

void append_orbits(const View& view, const std::vector<Orbit>& orbits, OrbitGoal goal,
                   Reference& reference, const std::stop_token& stop) {
  const int stride = reference.values_per_step;
  for (const Orbit& orbit : orbits) {
    reference.roots.push_back(static_cast<int32_t>(reference.tree.nodes.size()));
    const int64_t steps = orbit.steps_for(goal);
    const size_t first_value = reference.value_count();
    if (first_value / stride + steps > INT32_MAX) {
      throw std::runtime_error(
          "the reference orbits are too long to keep; lower the iteration limit");
    }
    (view.formula.is_quadratic() ? append_quadratic_skips : append_general_skips)(
        orbit, steps, static_cast<int32_t>(first_value / stride), reference.tree, stop);
    reference.orbits.push_back(
        {orbit.values(), first_value, static_cast<size_t>(steps * stride + 1)});
    reference.steps += steps;
    reference.crawls |= orbit.crawls_within(steps);
    reference.rounding_gain = std::max(reference.rounding_gain, rounding_gain(orbit, steps));
  }
}

}  // namespace

void Reference::read_values(size_t first, std::span<std::complex<double>> values) const {
  std::ranges::fill(values, 0);
  for (const Part& orbit : orbits) {
    const size_t begin = std::max(first, orbit.first_value);
    const size_t end = std::min(first + values.size(), orbit.first_value + orbit.count);
    if (begin < end)
      orbit.values.read(begin - orbit.first_value, values.subspan(begin - first, end - begin));
  }
}

size_t Reference::value_count() const { return (steps + orbits.size()) * values_per_step; }

std::shared_ptr<const Reference> typed_reference(const typed::ReferencePlan& plan, bool uses_disk,
                                                 const Progress& progress,
                                                 const std::stop_token& stop) {
  const auto orbits =
      std::make_shared<const typed::TypedReference>(plan, uses_disk, progress, stop);
  return std::make_shared<const Reference>(
      Reference{.re = plan.re, .im = plan.im, .steps = orbits->steps(), .typed = orbits});
}

Reference make_reference(const View& view, const std::vector<Orbit>& orbits, OrbitGoal goal,
                         const std::stop_token& stop) {
  Reference reference{
      .re = view.re, .im = view.im, .values_per_step = view.formula.values_per_step()};
  const bool has_maps = view.formula.is_quadratic() && !view.julia;
  parallel_for(has_maps ? 2 : 1, [&](size_t task) {
    if (task == 0) return append_orbits(view, orbits, goal, reference, stop);
    reference.return_maps = find_return_maps(orbits.front(), orbits.front().steps_for(goal));
  });
  if (view.julia) reference.first_node = reference.roots.back();
  reference.roots.resize(view.formula.cycle_length());
  const Orbit& zero = orbits.front();
  reference.zero_is_attracted =
      zero.end() == Orbit::End::attracted && zero.steps_for(goal) == zero.steps();
  return reference;
}

}  // namespace mscope
