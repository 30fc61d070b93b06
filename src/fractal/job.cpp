#include "fractal/job.h"

#include "fractal/analysis/critical_orbit.h"
#include "fractal/deep/typed_reference.h"
#include "fractal/orbit/reference.h"
#include "fractal/program/typed_job.h"

namespace mscope {

namespace {

/// The smallest distance between neighbouring pixels' orbits. In a Julia set it can be far below a
/// pixel's width, because a pass near 0 raises distances to the formula's power. Above power 2,
/// that affects a good part of the picture, so a pass at a sixteenth of its radius is allowed for.
FloatExp finest_detail(const View& view, Size size) {
  FloatExp detail = pixel_size(view, size) / view.stretch.amount();
  for (int power = 2; view.julia && power <= view.formula.highest_degree(); ++power) {
    detail = detail * std::min(view.radius.approximate(), FloatExp(1)) * (power > 2 ? 0.0625 : 1);
  }
  return detail;
}

std::complex<double> to_complex(const Decimal& re, const Decimal& im) {
  return {re.approximate().to_double(), im.approximate().to_double()};
}

CriticalOrbit critical_orbit_of(const View& view, Size size, int64_t limit) {
  return follow_critical_orbit(view.formula, *view.julia, limit,
                               std::min(pixel_size(view, size).to_double(), 0.5));
}

/// Whether plain iteration in the number type gives the right counts.
bool can_iterate_directly(const View& view, Size size, Arithmetic arithmetic) {
  // A pixel must be at least 256 units in the last place wide.
  if (finest_detail(view, size).exponent <
      (arithmetic.doubles ? finest_direct_exponent : 9 - arithmetic.bits()))
    return false;
  // Rounding must also move a Julia set's counts by well under one.
  const double rounding = power_of_two(-arithmetic.bits());
  const int64_t limit = view.iterations.value_or(max_iterations);
  return !view.julia || rounding * critical_orbit_of(view, size, limit).rounding_gain < 0x1p-6;
}

/// An orbit that returns to where it was may only be crawling through a narrow gap. A Julia set is
/// therefore searched for cycles only when it may have an attracting one.
void limit_julia_shortcuts(Job& job, const View& view, Size size) {
  const CriticalOrbit orbit = critical_orbit_of(view, size, job.limit);
  if (orbit.fate == CriticalOrbit::Fate::attracted) {
    // Where the attraction is weak, escaping orbits also drift away slowly. So the tolerance is
    // tightened, or they would pass for cycles.
    job.cycle_tolerance *= std::min(16 * orbit.contraction, 1.0);
  } else if (zero_finds_every_cycle(view.formula) || orbit.lingers()) {
    job.shortcuts = job.reference && job.reference->zero_is_attracted;
  }
}

ComplexExp centre_from(const Reference& reference, const View& view) {
  return {view.re.minus(reference.re), view.im.minus(reference.im)};
}

FloatExp farthest_from(const Reference& reference, const View& view, Size size) {
  return centre_from(reference, view).abs() +
         std::max(offset_of(view, size, {-1, -1}).abs(),
                  offset_of(view, size, {size.width + 1.0, -1}).abs());
}

/// A stretch of f undoes a skew in dz/dc, so the first steps hold pixels that differ by 1 / f^2 of
/// their differences from the reference. That lasts until the derivative has grown to f^2. Nothing
/// is lost within a skip, whose dc is turned in doubles, so a deep view seldom loses anything.
bool is_too_skewed_for_floats(const View& view, Size size, const Reference& reference) {
  if (view.julia || view.formula.is_quadratic()) return false;
  // With this much growth, rounding moves a pixel by less than 1/128 of its width.
  const FloatExp enough(std::pow(view.stretch.amount(), 2) * size.height, -18);
  if (enough < 1) return false;
  const int64_t dc_exponent = farthest_from(reference, view, size).exponent;
  const SkipTree& tree = reference.tree;
  return std::ranges::any_of(reference.roots, [&](int32_t root) {
    for (int32_t node = root; node <= tree.nodes[root].leaf; ++node) {
      if (dc_exponent < tree.nodes[node].dc_limit)
        return tree.general[node].map.linear.norm() < enough;
    }
    return true;
  });
}

Arithmetic with_cheapest_method(Arithmetic arithmetic, const View& view, Size size) {
  const bool in_range = finest_detail(view, size).exponent >= (arithmetic.doubles ? -900 : -80);
  arithmetic.method = can_iterate_directly(view, size, arithmetic) ? Method::direct
                      : in_range                                   ? Method::perturbed
                                                                   : Method::extended;
  return arithmetic;
}

void place_against_reference(Job& job, const View& view, Size size) {
  const Reference& reference = *job.reference;
  const ComplexExp centre = centre_from(reference, view);
  const FloatExp farthest = farthest_from(reference, view, size);
  if (job.arithmetic.method == Method::extended)
    job.exponent = static_cast<int32_t>(farthest.exponent);
  job.centre = (centre * FloatExp(1, -job.exponent)).to_double();
  job.dc_exponent = job.julia ? INT32_MIN : static_cast<int32_t>(farthest.exponent);
  if (!job.julia) job.c = to_complex(reference.re, reference.im);

  // Neighbouring pixels' orbits are this far apart at a hand-off. The hand-off is used only if the
  // direct loop's magnified rounding error stays below a thousandth of that.
  const double spacing = power_of_two(handoff_exponent) *
                         (pixel_size(view, size) / view.stretch.amount() / farthest).to_double();
  // With a hand-off, the native engine's leaves test only the difference. That is safe while the
  // reference stays within 4 of 0, which rules out Julia sets with |c| above 2. Above degree 4, a
  // pixel too often passes so near 0 that doubles would lose its difference from its neighbours.
  job.hands_off = job.arithmetic.doubles && view.formula.highest_degree() <= 4 &&
                  (!job.julia || std::abs(job.c) <= 2) &&
                  0x1p-53 * reference.rounding_gain < 0x1p-10 * spacing;
  job.cycle_tolerance = 0x1p-44;
  job.return_map = choose_return_map(reference.return_maps, finest_detail(view, size), farthest,
                                     job.arithmetic.bits());
}

void place_typed(Job& job, const View& view, Size size) {
  job.typed = typed::bound_to(view, size, job.limit);
  job.centre = to_complex(view.re, view.im);
  if (!job.reference) return;
  job.typed = job.reference->typed->plan.formula;
  job.exponent = static_cast<int32_t>(farthest_from(*job.reference, view, size).exponent);
  job.centre = (centre_from(*job.reference, view) * FloatExp(1, -job.exponent)).to_double();
}

}  // namespace

Arithmetic arithmetic_for(const View& view, Size size, bool doubles, const Reference* reference) {
  if (view.formula.is_typed()) {
    const bool is_direct =
        view.formula.reads_screen() || typed::can_iterate_directly(view, size, doubles);
    return {doubles, is_direct ? Method::direct : Method::perturbed};
  }
  const Arithmetic single = with_cheapest_method({doubles}, view, size);
  if (doubles || reference == nullptr || !single.needs_reference()) return single;
  const bool paired = reference->crawls || is_too_skewed_for_floats(view, size, *reference);
  return paired ? with_cheapest_method({.doubles = false, .paired = true}, view, size) : single;
}

const char* name_of(Method method) {
  switch (method) {
    case Method::direct:
      return "direct";
    case Method::perturbed:
      return "perturbation";
    case Method::extended:
      return "perturbation, extended exponent";
    case Method::textbook:
      break;
  }
  return "textbook";
}

std::array<std::complex<double>, 2> Job::c_tangents() const {
  const std::complex<double> unit = julia ? 0 : dc_axis * power_of_two(exponent);
  return {across * unit, down * unit};
}

Job Job::starting_at(double x, double y) const {
  Job job = *this;
  job.first = {first.x + x, first.y + y};
  return job;
}

Job Job::every(int step) const {
  Job job = *this;
  job.across *= step;
  job.down *= step;
  job.spacing *= step;
  job.first = {first.x / step, first.y / step};
  return job;
}

Job make_job(const View& view, Size size, int64_t limit, Arithmetic arithmetic,
             std::shared_ptr<const Reference> reference) {
  Job job{.arithmetic = arithmetic,
          .limit = limit,
          .julia = view.julia.has_value(),
          .formula = view.formula,
          .picture = size};
  job.first = {0.5 - size.width / 2.0, 0.5 - size.height / 2.0};
  if (view.julia) job.c = to_complex(view.julia->re, view.julia->im);
  if (arithmetic.needs_reference()) job.reference = std::move(reference);
  if (view.formula.is_typed()) {
    place_typed(job, view, size);
  } else if (job.reference) {
    place_against_reference(job, view, size);
  } else {
    job.centre = to_complex(view.re, view.im);
    // A pixel is mistaken for inside only within about this distance of the set.
    job.cycle_tolerance = std::min(finest_detail(view, size).to_double() * 0x1p-10, 0x1p-18);
  }
  if (view.julia && !job.typed) limit_julia_shortcuts(job, view, size);
  const FloatExp unit(1, -job.exponent);
  job.across = (pixel_step(view, size, 1, 0) * unit).to_double();
  job.down = (pixel_step(view, size, 0, 1) * unit).to_double();
  if (job.reference && !job.typed && !view.julia && !view.formula.is_quadratic()) {
    job.dc_axis = view.stretch.direction();
    for (auto* part : {&job.centre, &job.across, &job.down}) *part *= std::conj(job.dc_axis);
  }
  return job;
}

}  // namespace mscope
