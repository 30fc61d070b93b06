// What pixels carry besides z when a job has Traces, with the mathematics of
// kernels/iterate/trace.cl.
#if defined(MANDELSCOPE_TRACE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDELSCOPE_TRACE_INL_H
#undef MANDELSCOPE_TRACE_INL_H
#else
#define MANDELSCOPE_TRACE_INL_H
#endif

#include <numbers>
#include <utility>

#include "engine/cpu/extended_exponent-inl.h"
#include "kernels/shared/trace.h"

HWY_BEFORE_NAMESPACE();
namespace mscope::cpu::HWY_NAMESPACE {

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
    trace.values[traced::nearest] = splat<double>(NO_PASS);
    trace.values[traced::patience] = splat<double>(4);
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
      join_pattern(wanted, PATTERN_FADE, pattern_at(wanted, z.x, z.y));
    }
    if (wanted.period) observe_pass(whole);
  }

  /// Fades the pattern to `kept` of itself, and adds that of the steps since.
  HWY_INLINE void join_pattern(const Traces& wanted, double kept, V recent) {
    const V faded = hn::Mul(values[traced::pattern], splat<double>(kept));
    values[traced::pattern] =
        wanted.pattern == Pattern::stripes ? hn::Add(faded, recent) : hn::Max(faded, recent);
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
  HWY_INLINE Mask<double> knows_period() const {
    return hn::Lt(values[traced::since_nearest], values[traced::period]);
  }

 private:
  /// As in pattern_after() of kernels/shared/trace.h.
  static HWY_INLINE V pattern_at(const Traces& wanted, V x, V y) {
    const V one = splat<double>(1);
    const V size = hn::Sqrt(norm(x, y));
    const Mask<double> zero = hn::Eq(size, splat<double>(0));
    if (wanted.pattern == Pattern::stripes) {
      const V inverse = hn::IfThenZeroElse(zero, hn::Div(one, size));
      const V twice_cosine = hn::Mul(hn::Add(x, x), inverse);
      V sine = hn::Mul(y, inverse);
      V before = splat<double>(0);
      for (int k = 1; k < wanted.stripes; ++k)
        before = std::exchange(sine, hn::MulSub(twice_cosine, sine, before));
      return hn::Mul(sine, splat<double>(1 - PATTERN_FADE));
    }
    const V gap = wanted.pattern == Pattern::point
                      ? hn::Mul(size, splat<double>(POINT_TRAP_SHARPNESS))
                      : hn::Mul(wanted.pattern == Pattern::cross ? hn::Min(hn::Abs(x), hn::Abs(y))
                                                                 : hn::Sub(size, one),
                                splat<double>(LINE_TRAP_SHARPNESS));
    return hn::IfThenZeroElse(zero, hn::Div(one, hn::MulAdd(gap, gap, one)));
  }

  template <class W>
  HWY_INLINE void observe_pass(const W& whole) {
    const V zero = splat<double>(0);
    const Narrow size{hn::Add(hn::Abs(whole.x), hn::Abs(whole.y)), zero, zero};
    const V exponent = size.magnitude();
    const V pass = hn::MulAdd(size.x, W::two_to(hn::Neg(exponent)),
                              W::has_exponent ? hn::Add(exponent, whole.exponent) : exponent);
    const V since = hn::Add(values[traced::since_nearest], splat<double>(1));
    V& patience = values[traced::patience];
    const Mask<double> stale = hn::Gt(since, patience);
    const V nearest = hn::IfThenElse(stale, splat<double>(NO_PASS), values[traced::nearest]);
    patience = hn::Add(patience, hn::IfThenElseZero(stale, patience));
    const V change = hn::Sub(pass, nearest);
    const Mask<double> passes = hn::Le(change, splat<double>(SAME_PASS));
    values[traced::period] =
        hn::IfThenElse(passes, hn::IfThenElseZero(hn::Ge(change, splat<double>(-SAME_PASS)), since),
                       values[traced::period]);
    values[traced::nearest] = hn::IfThenElse(passes, pass, nearest);
    values[traced::since_nearest] = hn::IfThenZeroElse(passes, since);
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
  const kernel::Escape escape{z.real(),      z.imag(),    exponent,   across.real(),
                              across.imag(), down.real(), down.imag()};
  const Traces& wanted = job.traces;
  if (wanted.angle) {
    const float turns = std::arg(z) / (2 * std::numbers::pi_v<float>);
    frame.angles[pixel] = escaped ? turns - std::floor(turns) : 0;
  }
  if (wanted.distance) {
    const kernel::Distance distance =
        escaped ? kernel::stored_distance(escape) : kernel::Distance{};
    frame.distances_x[pixel] = distance.x;
    frame.distances_y[pixel] = distance.y;
  }
  if (wanted.pattern != Pattern::none) {
    const float fraction = frame.fractions[pixel] - std::floor(frame.fractions[pixel]);
    frame.patterns[pixel] =
        escaped ? kernel::stored_pattern(static_cast<int>(wanted.pattern), wanted.stripes,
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
