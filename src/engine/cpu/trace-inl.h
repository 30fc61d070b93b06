// What pixels carry besides z when a job has Traces, on the native engine. The mathematics is in
// kernels/shared/trace.h.
#if defined(MANDELSCOPE_TRACE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDELSCOPE_TRACE_INL_H
#undef MANDELSCOPE_TRACE_INL_H
#else
#define MANDELSCOPE_TRACE_INL_H
#endif

#include <cmath>
#include <utility>

#include "engine/cpu/extended_exponent-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mscope::cpu::HWY_NAMESPACE {

namespace traced {

using namespace kernel;
using std::atan2;
using std::floor;
using Lanes = Vector<double>;
using StepCounts = Lanes;

template <class L>
HWY_INLINE L lanes_of(double value) {
  if constexpr (std::is_same_v<L, float>) {
    return static_cast<float>(value);
  } else {
    return splat<double>(value);
  }
}
HWY_INLINE float pick(bool first, float a, float b) { return first ? a : b; }
HWY_INLINE Lanes pick(Mask<double> first, Lanes a, Lanes b) { return hn::IfThenElse(first, a, b); }
HWY_INLINE float square_root(float x) { return std::sqrt(x); }
HWY_INLINE Lanes square_root(Lanes x) { return hn::Sqrt(x); }

#define MS_GENERIC       \
  template <class Lanes> \
  MS_FUNCTION
#define LANES_OF(value) lanes_of<Lanes>(value)
#include "kernels/shared/pattern.h"
#include "kernels/shared/trace.h"

}  // namespace traced

/// The traces of one vector of pixels. Traced pixels are always iterated in doubles, which halves
/// the code to compile.
template <int tangents>
struct Trace {
  using V = Vector<double>;
  using Narrow = Wide<double, false>;
  static constexpr int fields = traced::tangents + 3 * tangents;

  std::array<V, fields> values;

  static HWY_INLINE Trace first(const Job& job) {
    Trace trace;
    trace.values.fill(splat<double>(0));
    trace.set_passes(traced::no_passes());
    for (int k = 0; k < tangents; ++k) {
      const std::complex<double> step = !job.julia ? 0 : k == 0 ? job.across : job.down;
      trace.set_tangent(k,
                        Wide<double, true>{splat<double>(step.real()), splat<double>(step.imag()),
                                           splat<double>(job.exponent)});
    }
    return trace;
  }

  template <class W>
  HWY_INLINE W tangent(int k) const {
    const int first = traced::tangents + 3 * k;
    return {values[first], values[first + 1], values[first + 2]};
  }
  template <class W>
  HWY_INLINE void set_tangent(int k, const W& tangent) {
    const int first = traced::tangents + 3 * k;
    values[first] = tangent.x;
    values[first + 1] = tangent.y;
    if (W::has_exponent) values[first + 2] = tangent.exponent;
  }

  /// Takes on the values of `next`, in the chosen lanes.
  HWY_INLINE void take(Mask<double> chosen, const Trace& next) {
    HWY_UNROLL(16)
    for (int field = 0; field < fields; ++field)
      values[field] = hn::IfThenElse(chosen, next.values[field], values[field]);
  }

  /// Takes note of a value of the orbit, before the step from it.
  template <class W>
  HWY_INLINE void observe(const Traces& wanted, const W& whole) {
    if (wanted.pattern != Pattern::none) {
      const W z = whole.narrowed();
      values[traced::pattern] = traced::pattern_after(
          static_cast<int>(wanted.pattern), wanted.stripes, values[traced::pattern], z.x, z.y);
    }
    if (wanted.period) observe_pass(whole);
  }

  /// Moves each tangent t to `moved(t)`, plus the derivative of c.
  template <class Moved>
  HWY_INLINE void step_tangents(const std::array<std::complex<double>, 2>& of_c,
                                const Moved& moved) {
    std::array<V, tangents> x, y;
    for (int k = 0; k < tangents; ++k) {
      x[k] = tangent<Narrow>(k).x;
      y[k] = tangent<Narrow>(k).y;
    }
    moved(x, y);
    for (int k = 0; k < tangents; ++k) {
      set_tangent(k, Narrow{hn::Add(x[k], splat<double>(of_c[k].real())),
                            hn::Add(y[k], splat<double>(of_c[k].imag())), x[k]});
    }
  }

  /// A pixel that is on a cycle runs on until it has the period too.
  HWY_INLINE Mask<double> knows_period() const { return KNOWS_PERIOD(passes()); }

 private:
  HWY_INLINE traced::Passes passes() const {
    return {values[traced::nearest], values[traced::since_nearest], values[traced::patience],
            values[traced::period]};
  }
  HWY_INLINE void set_passes(const traced::Passes& passes) {
    values[traced::nearest] = passes.nearest;
    values[traced::since_nearest] = passes.since_nearest;
    values[traced::patience] = passes.patience;
    values[traced::period] = passes.period;
  }

  template <class W>
  HWY_INLINE void observe_pass(const W& whole) {
    const V zero = splat<double>(0);
    const Narrow size{hn::Add(hn::Abs(whole.x), hn::Abs(whole.y)), zero, zero};
    const V exponent = size.magnitude();
    const V pass = hn::MulAdd(size.x, W::two_to(hn::Neg(exponent)),
                              W::has_exponent ? hn::Add(exponent, whole.exponent) : exponent);
    set_passes(traced::passes_after(passes(), pass));
  }
};

/// The trace of a job that has no Traces.
struct NoTrace {
  static constexpr int fields = 0;
  static NoTrace first(const Job& /*job*/) { return {}; }
};

/// Writes the optional channels of one pixel, whose count and fraction are in the frame already.
inline void store_trace(const Job& job, const Ending& ending, const Frame& frame, size_t pixel) {
  const int exponent = exponent_of(std::max(std::abs(ending.z.real()), std::abs(ending.z.imag())));
  const bool escaped = frame.counts[pixel] >= 0 && exponent < 1023;
  const auto scaled = [&](double x, double y, double shift) {
    return std::complex(x, y) * power_of_two(static_cast<int64_t>(shift) - exponent);
  };
  const double* const tangents = &ending.trace[traced::tangents];
  const std::complex<float> z(scaled(ending.z.real(), ending.z.imag(), 0));
  const std::complex<float> across(scaled(tangents[0], tangents[1], tangents[2]));
  const std::complex<float> down =
      job.formula.is_quadratic()
          ? across * std::complex<float>(job.down / job.across)
          : std::complex<float>(scaled(tangents[3], tangents[4], tangents[5]));
  const traced::Escape escape{z.real(),      z.imag(),    exponent,   across.real(),
                              across.imag(), down.real(), down.imag()};
  const Traces& wanted = job.traces;
  if (wanted.angle) frame.angles[pixel] = escaped ? traced::stored_angle(escape) : 0;
  if (wanted.distance) {
    const traced::Distance distance =
        escaped ? traced::stored_distance(escape) : traced::Distance{};
    frame.distances_x[pixel] = distance.x;
    frame.distances_y[pixel] = distance.y;
  }
  if (wanted.pattern != Pattern::none) {
    const float fraction = frame.fractions[pixel] - std::floor(frame.fractions[pixel]);
    frame.patterns[pixel] =
        escaped ? traced::stored_pattern(static_cast<int>(wanted.pattern), wanted.stripes,
                                         static_cast<float>(ending.trace[traced::pattern]), escape,
                                         fraction)
                : 0;
  }
  if (wanted.period) {
    const bool known =
        !escaped && ending.trace[traced::since_nearest] < ending.trace[traced::period];
    frame.periods[pixel] = known ? static_cast<float>(ending.trace[traced::period]) : 0;
  }
}

}  // namespace mscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
