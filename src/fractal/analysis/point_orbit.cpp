#include "fractal/analysis/point_orbit.h"

#include "fractal/formula/plain_step.h"
#include "fractal/graph/exact_run.h"
#include "fractal/orbit/orbit.h"
#include "fractal/program/typed_job.h"

namespace mscope {

namespace {

/// A weakly attracted orbit needs more steps to settle than a low limit allows.
constexpr int64_t least_steps = 1 << 16;

/// An attracted orbit ends near 0, where its values tell even a deep bulb's passes apart.
int64_t period_of(const Orbit& orbit, int64_t bits) {
  const ComplexExp last = orbit.exact(orbit.steps()).joined();
  const int64_t tolerance = std::max(last.exponent - 24, 16 - bits);
  const int cycle = orbit.formula().cycle_length();
  for (int64_t period = cycle; period <= orbit.steps(); period += cycle) {
    if ((orbit.exact(orbit.steps() - period).joined() - last).exponent < tolerance) return period;
  }
  return 0;
}

PointOrbit follow_typed_point(const View& view, Size size, Point point, int64_t limit, int64_t bits,
                              const std::stop_token& stop) {
  const auto formula = typed::bound_to(view, size, limit);
  typed::ExactRun run(formula->recurrence, bits);
  run.start(view.re, view.im, offset_of(view, size, point),
            {std::floor(point.x), std::floor(point.y)});
  PointOrbit result;
  // Brent's method. The first near return since the last save gives the period, and a return to
  // within rounding proves it.
  typed::ExactValues saved = run.variables();
  int64_t saved_at = 0;
  std::vector<FloatExp> gaps;
  for (int64_t n = 1; n <= std::clamp(limit, least_steps / 16, PointOrbit::max_steps); ++n) {
    throw_if_stopped(stop);
    result.before_end = run.variable(0).to_double();
    if (result.values.size() < PointOrbit::max_values) result.values.push_back(result.before_end);
    if (!run.step()) {
      result.end = run.variable(0).to_double();
      result.count = n <= limit ? n : -1;
      break;
    }
    FloatExp gap;
    for (size_t k = 0; k < formula->recurrence.variables.size(); ++k)
      gap = gap + run.minus(saved, k).abs();
    gaps.push_back(gap);
    if (gap.exponent < 24 - bits) {
      result.period =
          std::ranges::find_if(gaps, [&](FloatExp early) { return early.exponent < 48 - bits; }) -
          gaps.begin() + 1;
      break;
    }
    if (n <= 2 * saved_at) continue;
    saved = run.variables();
    saved_at = n;
    gaps.clear();
  }
  return result;
}

}  // namespace

PointOrbit follow_point(const View& view, Size size, Point point, int64_t limit,
                        const std::stop_token& stop) {
  const View there = moved(view, offset_of(view, size, point));
  const int64_t bits = bits_to_resolve(view, size) + 64;
  if (view.formula.is_typed()) return follow_typed_point(view, size, point, limit, bits, stop);
  const Julia c = view.julia.value_or(Julia{there.re, there.im});
  const Julia z = view.julia ? Julia{there.re, there.im} : Julia{};
  Orbit orbit({z.re, z.im, c.re, c.im, bits, view.formula},
              view.julia ? Orbit::Varying::z : Orbit::Varying::c, view.julia ? 3 * bits : 64);
  orbit.extend({std::clamp(limit, least_steps, PointOrbit::max_steps)}, {}, stop);

  PointOrbit result;
  const auto keep = [&](std::complex<double> value) {
    if (result.values.size() < PointOrbit::max_values) result.values.push_back(value);
  };
  for (int64_t n = 0; n <= std::min<int64_t>(orbit.steps(), PointOrbit::max_values); ++n) {
    keep(orbit.exact(n).joined().to_double());
  }
  if (orbit.end() == Orbit::End::attracted) result.period = period_of(orbit, bits);
  if (orbit.end() != Orbit::End::escaped) return result;

  // The orbit ends a few steps short of the escape, and doubles are enough for those.
  std::complex<double> value = orbit.exact(orbit.steps()).joined().to_double();
  const std::complex constant(c.re.approximate().to_double(), c.im.approximate().to_double());
  for (int64_t n = orbit.steps(); n <= std::min(limit, PointOrbit::max_steps); ++n) {
    if (std::abs(value) > 256) {
      result.count = n;
      break;
    }
    keep(value = plain_step(orbit.phase_at(n), value, constant));
  }
  return result;
}

}  // namespace mscope
