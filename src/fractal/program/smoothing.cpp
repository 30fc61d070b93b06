#include "fractal/program/smoothing.h"

namespace mscope::typed {

Smoothing::Smoothing(std::vector<Bailout> of_test, bool with_distance, Slots& slots)
    : bailouts(std::move(of_test)), with_distance_(with_distance), kept_(bailouts.size()) {
  for (Kept& kept : kept_) kept = {slots.real(), slots.real(), slots.number()};
}

void Smoothing::start(Code& code) const {
  for (const Kept& kept : kept_) code.set(kept.latest, NAN);
}

void Smoothing::see(Code& code, size_t bailout, const Real& quantity, const Number& slope) const {
  const Kept& kept = kept_[bailout];
  code.set(kept.before, code.state(kept.latest));
  code.set(kept.latest, quantity);
  if (with_distance_) kept.slope.set(code, slope);
}

void Smoothing::finish(Code& code, const std::function<Real(int)>& offset, Outcome& outcome) const {
  Real fraction = 2;  // No comparison has failed.
  Number distance;
  for (size_t k = 0; k < bailouts.size(); ++k) {
    const Real shift = bailouts[k].offset < 0 ? 0 : offset(bailouts[k].offset);
    const Real margin = code.state(kept_[k].latest) + shift;
    const Real failed = 1 - (bailouts[k].holds_below ? margin < 0 : margin > 0);

    // From here on, the signs are such that the bound is not negative.
    const Real sign = select(shift > 0, Real(-1), Real(1));
    const Real bound = absolute(shift);
    const Real latest = code.state(kept_[k].latest) * sign;
    const Real before = code.state(kept_[k].before) * sign;
    const Real fell = (latest <= bound) * (bound > 0);
    // A step raises an escaping size, or the inverse of a shrinking one, to some power. The double
    // logarithm turns that into a constant stride.
    const auto logarithm = [&](const Real& size) {
      return log(larger(select(fell, 1 / size, size), 0) + 2);
    };
    const auto level = [&](const Real& size) {
      return select(bound > 0, log(logarithm(size)), size);
    };
    const Real share =
        select(is_finite(before), (level(bound) - level(before)) / (level(latest) - level(before)),
               1 / (absolute(level(latest) - level(bound)) + 1));
    const Real own = bounded(share, 0, 0.999999);
    const Real is_first = failed * (own < fraction);
    fraction = select(is_first, own, fraction);
    outcome.converged = select(is_first, fell, outcome.converged);

    const Number slope = kept_[k].slope.narrow(code);
    const Real length = logarithm(latest) * select(fell, Real(-1), Real(1));
    distance = select(is_first, conjugate(reciprocal(slope)) * length, distance);
  }
  outcome.channels.fractions = select(outcome.ended * (fraction < 1), fraction, 0);
  distance = select(outcome.ended * is_finite(distance), distance, Number());
  outcome.channels.distances_x = distance.re;
  outcome.channels.distances_y = distance.im;
}

}  // namespace mscope::typed
