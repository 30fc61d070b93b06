// The steps and skips of z^2 + c, tuned by hand. formula-inl.h has the same for other formulas.
#if defined(MANDELSCOPE_QUADRATIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDELSCOPE_QUADRATIC_INL_H
#undef MANDELSCOPE_QUADRATIC_INL_H
#else
#define MANDELSCOPE_QUADRATIC_INL_H
#endif

#include "engine/cpu/extended_exponent-inl.h"
#include "fractal/orbit/reference.h"

HWY_BEFORE_NAMESPACE();
namespace mscope::cpu::HWY_NAMESPACE {

template <class T>
struct QuadraticSteps {
  using V = Vector<T>;
  static constexpr bool quadratic = true;
  static constexpr float size_scale = 1;
  /// z^2 + c is conformal, so its derivative by the row follows from that by the column.
  static constexpr int tangents = 1;
  using Tangents = std::array<V, tangents>;
  /// How many vectors plain_steps() takes at once.
  static constexpr size_t plain_width = 1;

  template <size_t width>
  static HWY_INLINE void step(const Phase& /*phase*/, std::array<V, width>& x,
                              std::array<V, width>& y, const std::array<V, width>& cx,
                              const std::array<V, width>& cy) {
    for (size_t k = 0; k < width; ++k) {
      const V rest = hn::NegMulAdd(y[k], y[k], cx[k]);
      y[k] = hn::MulAdd(hn::Add(x[k], x[k]), y[k], cy[k]);
      x[k] = hn::MulAdd(x[k], x[k], rest);
    }
  }

  /// Multiplies the tangents by the step's derivative at x + iy.
  static HWY_INLINE void step_tangents(const Phase& /*phase*/, V x, V y, Tangents& tangent_x,
                                       Tangents& tangent_y) {
    using W = Wide<T, false>;
    const W product = W{hn::Add(x, x), hn::Add(y, y), x}.times({tangent_x[0], tangent_y[0], x});
    tangent_x = {product.x};
    tangent_y = {product.y};
  }

  /// The same, where x + iy is the difference from the reference's `values`.
  static HWY_INLINE void plain_tangents(const Phase& phase, const std::complex<double>* values, V x,
                                        V y, Tangents& tangent_x, Tangents& tangent_y) {
    step_tangents(phase, hn::Add(x, splat<T>(values->real())), hn::Add(y, splat<T>(values->imag())),
                  tangent_x, tangent_y);
  }

  static HWY_INLINE int phase_of(const Reference& /*reference*/, int /*node*/) { return 0; }

  /// z -> z (2 Z + z) + dc, `count` times.
  template <int count>
  struct PlainSteps {
    HWY_INLINE PlainSteps(const Phase& /*phase*/, const std::complex<double>* values) {
      for (int k = 0; k < count; ++k) {
        twice_x[k] = splat<T>(2 * values[k].real());
        twice_y[k] = splat<T>(2 * values[k].imag());
      }
    }

    HWY_INLINE void operator()(std::array<V, 1>& x, std::array<V, 1>& y, const std::array<V, 1>& dx,
                               const std::array<V, 1>& dy) const {
      for (int k = 0; k < count; ++k) {
        const V sum_x = hn::Add(twice_x[k], x[0]);
        const V sum_y = hn::Add(twice_y[k], y[0]);
        const V next_x = hn::MulAdd(x[0], sum_x, hn::NegMulAdd(y[0], sum_y, dx[0]));
        y[0] = hn::MulAdd(x[0], sum_y, hn::MulAdd(y[0], sum_x, dy[0]));
        x[0] = next_x;
      }
    }

    std::array<V, count> twice_x, twice_y;
  };

  /// What happens at a node's start.
  template <class W>
  struct Entry {
    HWY_INLINE Entry(const Job& job, int node)
        : reference(W::all(job.reference->tree.nodes[node].z)) {}

    static HWY_INLINE Mask<T> should_rebase(const W& whole, const W& z) {
      return hn::Lt(whole.magnitude(), z.magnitude());
    }
    HWY_INLINE W first_step(const W& whole, const W& z) const {
      return z.times(reference.plus(whole)).normalised();
    }
    static HWY_INLINE W first_tangent(const W& whole, const W& /*z*/, const W& tangent) {
      return tangent.times(whole.doubled()).normalised();
    }

    W reference;
  };

  template <class W>
  struct Skip {
    HWY_INLINE Skip(const Job& job, int node)
        : Skip(job.reference->tree.quadratic[node], job.reference->tree.nodes[node].w_limit) {}
    HWY_INLINE Skip(const QuadraticSkip& skip, int w_limit)
        : a(W::all(skip.a)), b(W::all(skip.b)), unit_exponent(splat<T>(-w_limit)) {
      const auto [first, second] = skip.bends(w_limit);
      c = {splat<T>(first.real()), splat<T>(first.imag()), splat<T>(0)};
      d = {splat<T>(second.real()), splat<T>(second.imag()), splat<T>(0)};
    }

    /// Takes `moved` across, with the higher-order terms of w. For a pixel, the two are equal.
    HWY_INLINE W operator()(const W& w, const W& moved, const W& dc) const {
      const V scale =
          W::two_to(W::has_exponent ? hn::Add(w.exponent, unit_exponent) : unit_exponent);
      const Wide<T, false> share{hn::Mul(w.x, scale), hn::Mul(w.y, scale), splat<T>(0)};
      const Wide<T, false> bend = share.times(c.plus(share.times(d)));
      return a.times(moved.times({hn::Add(bend.x, splat<T>(1)), bend.y, splat<T>(0)}))
          .plus(b.times(dc));
    }

    W a, b;
    Wide<T, false> c, d;
    V unit_exponent;
  };
};

}  // namespace mscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
