#include "fractal/program/cycle_watch.h"

#include <cmath>

namespace mscope::typed {

CycleWatch::CycleWatch(const ProgramKind& kind, size_t variables, Slots& slots)
    : kind_(kind),
      saved_(variables),
      saved_place_(slots.real()),
      looks_(slots.real()),
      patience_(slots.real()),
      age_(slots.real()),
      has_returned_(slots.real()),
      period_(slots.real()) {
  for (NumberSlot& slot : saved_) slot = slots.number();
}

void CycleWatch::count_steps(Code& code, const Real& steps) const {
  if (kind_.traces.period) code.set(age_, code.state(age_) + steps);
}

Real CycleWatch::repeats(Code& code, std::span<const Number> values, const Real& place) const {
  const Real saves = code.state(looks_) >= code.state(patience_);
  Real same = equals(place, code.state(saved_place_));
  Real near = same;
  for (size_t k = 0; k < values.size(); ++k) {
    const bool wide = values[k].exponent.has_value();
    const Number saved = saved_[k].read(code, wide);
    const Number gap = size_of(values[k] - saved);
    const Number size = size_of(values[k]);
    same = same * is_finite(gap) * (1 - is_smaller(size * std::ldexp(1.0, 3 - kind_.bits()), gap));
    near = near * (1 - is_smaller((wide ? size : size + 0x1p-6) * 0x1p-10, gap));
    saved_[k].set(code, select(saves, values[k], saved));
  }
  code.set(saved_place_, select(saves, place, code.state(saved_place_)));
  code.set(looks_, select(saves, 0, code.state(looks_) + 1));
  code.set(patience_,
           select(saves, smaller(code.state(patience_) * 2 + 1, 0x1p22), code.state(patience_)));
  if (kind_.traces.period) {
    const Real returned = code.state(has_returned_);
    code.set(period_, select(near > returned, code.latest(age_), code.state(period_)));
    code.set(has_returned_, select(saves, 0, either(near, returned)));
    code.set(age_, select(saves, 0, code.latest(age_)));
  }
  return kind_.traces.numbering && kind_.traces.numbering->needs_last_step() ? 0 : same;
}

}  // namespace mscope::typed
