#include "fractal/program/observers.h"

#include <numbers>

#include "fractal/program/numbering_observer.h"

namespace mscope::typed {

namespace patterns {

using Lanes = Real;
static Real pick(const Real& first, const Real& a, const Real& b) { return select(first, a, b); }
#define MS_GENERIC static
#define LANES_OF(value) Real(value)
#include "kernels/shared/pattern.h"
#undef LANES_OF
#undef MS_GENERIC

}  // namespace patterns

namespace {

Real turns_of(const Number& z) { return atan2(z.im, z.re) * (0.5 / std::numbers::pi); }

/// The angle of the last z. Where that is a root, the value tells the roots apart.
class AngleObserver final : public Observer {
 public:
  explicit AngleObserver(Slots& slots) : last_(slots.number()) {}

  void see_steps(Code& code, const Real& /*steps*/, const Number& z) override {
    last_.set(code, z);
  }

  void finish(Code& code, Outcome& outcome) override {
    const Number z = last_.narrow(code);
    // Roots are often at 0, on an axis or on one ray, so the angle is taken from beside 0, and the
    // size counts too.
    const Real of_root = turns_of(z - Number(0.0137, 0.0291)) + log(norm(z).re + 1) * 0.21;
    const Real turns = select(outcome.converged, of_root, turns_of(z));
    outcome.channels.angles = outcome.ended * bounded(turns - floor(turns), 0, 1);
  }

 private:
  NumberSlot last_;
};

class PatternObserver final : public Observer {
 public:
  PatternObserver(const Traces& traces, Slots& slots)
      : kind_(static_cast<int>(traces.pattern)),
        stripes_(traces.stripes),
        before_(slots.real()),
        latest_(slots.real()) {}

  void see_steps(Code& code, const Real& /*steps*/, const Number& z) override {
    const Real pattern = code.state(latest_);
    const Real next = patterns::pattern_after(kind_, stripes_, pattern, z.re, z.im);
    code.set(before_, pattern);
    code.set(latest_, select(is_finite(next), next, pattern));
  }

  void finish(Code& code, Outcome& outcome) override {
    const Real pattern = patterns::blended_pattern(kind_, code.state(before_), code.state(latest_),
                                                   outcome.channels.fractions);
    outcome.channels.patterns = outcome.ended * bounded(pattern, 0, 1);
  }

 private:
  int kind_, stripes_;
  int before_, latest_;
};

}  // namespace

std::vector<std::unique_ptr<Observer>> observers_for(const Traces& traces, Slots& slots) {
  std::vector<std::unique_ptr<Observer>> observers;
  if (traces.angle) observers.push_back(std::make_unique<AngleObserver>(slots));
  if (traces.pattern != Pattern::none)
    observers.push_back(std::make_unique<PatternObserver>(traces, slots));
  if (traces.numbering)
    observers.push_back(std::make_unique<NumberingObserver>(*traces.numbering, slots));
  return observers;
}

}  // namespace mscope::typed
