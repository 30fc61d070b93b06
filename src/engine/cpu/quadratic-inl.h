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
  using Narrow = Wide<T, false>;
  static constexpr bool quadratic = true;
  static constexpr float size_scale = 1;
  /// z^2 + c is conformal, so its derivative by the row follows from that by the column.
  static constexpr int tangents = 1;
  using Tangents = std::array<V, tangents>;
  /// How many vectors plain_steps() takes at once.
  static constexpr size_t plain_width = in_flight;
  using Vectors = std::array<V, plain_width>;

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
    const Narrow product =
        Narrow{hn::Add(x, x), hn::Add(y, y), x}.times({tangent_x[0], tangent_y[0], x});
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

  /// z -> z (2 Z + z) + dc
  static HWY_INLINE void plain_step(const Phase& /*phase*/, const std::complex<double>* values,
                                    Vectors& x, Vectors& y, const Vectors& dx, const Vectors& dy) {
    const V reference_x = splat<T>(values->real());
    const V reference_y = splat<T>(values->imag());
    HWY_UNROLL(8)
    for (size_t k = 0; k < plain_width; ++k) {
      const V sum_x = hn::Add(hn::Add(reference_x, reference_x), x[k]);
      const V sum_y = hn::Add(hn::Add(reference_y, reference_y), y[k]);
      const V next_x = hn::MulAdd(x[k], sum_x, hn::NegMulAdd(y[k], sum_y, dx[k]));
      y[k] = hn::MulAdd(x[k], sum_y, hn::MulAdd(y[k], sum_x, dy[k]));
      x[k] = next_x;
    }
  }

  /// What happens at a node's start.
  template <class W>
  struct Entry {
    HWY_INLINE Entry(const Job& job, int node)
        : reference(W::all(job.reference->tree.nodes[node].z)) {}

    static HWY_INLINE Mask<T> should_rebase(const W& whole, const W& z) {
      return hn::Lt(whole.magnitude(), z.magnitude());
    }
    HWY_INLINE W first_step(const W& z) const {
      return z.times(reference.doubled().unnormalised_plus(z)).normalised();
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
      const auto [c, d] = skip.bends(w_limit);
      const auto times_a = [&](std::complex<double> factor) HWY_ATTR {
        return Narrow{a.x, a.y, a.x}.times({splat<T>(factor.real()), splat<T>(factor.imag()), a.x});
      };
      ac = times_a(c);
      ad = times_a(d);
    }

    /// Takes `moved` across, with the higher-order terms of w. For a pixel, the two are equal.
    HWY_INLINE W operator()(const W& w, const W& moved, const W& dc) const {
      const V scale =
          W::two_to(W::has_exponent ? hn::Add(w.exponent, unit_exponent) : unit_exponent);
      const Narrow share{hn::Mul(w.x, scale), hn::Mul(w.y, scale), splat<T>(0)};
      const Narrow factor = share.times_plus(share.times_plus(ad, ac), {a.x, a.y, splat<T>(0)});
      if constexpr (W::has_exponent) {
        return moved.times({factor.x, factor.y, a.exponent}).plus(b.times(dc));
      } else {
        return moved.times_plus(factor, b.times(dc));
      }
    }

    W a, b;
    Narrow ac, ad;  // With the exponent of a.
    V unit_exponent;
  };
};

}  // namespace mscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
