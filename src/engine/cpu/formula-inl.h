// The steps and skips of any formula, with the mathematics of kernels/iterate/general.cl.
// Operations are interpreted, each for several vectors at once so that choosing it costs little.
#if defined(MANDELSCOPE_FORMULA_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDELSCOPE_FORMULA_INL_H
#undef MANDELSCOPE_FORMULA_INL_H
#else
#define MANDELSCOPE_FORMULA_INL_H
#endif

#include <concepts>

#include "engine/cpu/extended_exponent-inl.h"
#include "fractal/orbit/reference.h"

HWY_BEFORE_NAMESPACE();
namespace mscope::cpu::HWY_NAMESPACE {

/// One real number for each pixel of several vectors.
template <class T, size_t width>
struct Bundle {
  std::array<Vector<T>, width> vectors;

  static HWY_INLINE Bundle of(const Bundle& same) { return same; }
  static HWY_INLINE Bundle of(std::floating_point auto number) { return each(splat<T>(number)); }
  static HWY_INLINE Bundle each(Vector<T> same) {
    Bundle all;
    for (Vector<T>& vector : all.vectors) vector = same;
    return all;
  }

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ELEMENTWISE(name, function)                                     \
  template <class Other>                                                \
    requires(std::floating_point<Other> || std::same_as<Other, Bundle>) \
  HWY_INLINE Bundle name(const Other& other) const {                    \
    Bundle result = of(other);                                          \
    HWY_UNROLL(8)                                                       \
    for (size_t k = 0; k < width; ++k) {                                \
      result.vectors[k] = hn::function(vectors[k], result.vectors[k]);  \
    }                                                                   \
    return result;                                                      \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  ELEMENTWISE(operator+, Add)
  ELEMENTWISE(operator-, Sub)
  ELEMENTWISE(operator*, Mul)
  ELEMENTWISE(operator&, And)
  ELEMENTWISE(operator^, Xor)
  ELEMENTWISE(at_least, Max)
#undef ELEMENTWISE

  HWY_INLINE Bundle operator-() const { return *this ^ -0.0; }
};

template <std::floating_point T>
HWY_INLINE T absolute(T x) {
  return std::abs(x);
}

template <class T, size_t width>
HWY_INLINE Bundle<T, width> flipped_by(const Bundle<T, width>& x, const Bundle<T, width>& sign) {
  return x ^ (sign & -0.0);
}

template <class T, size_t width>
HWY_INLINE Bundle<T, width> absolute(const Bundle<T, width>& x) {
  return flipped_by(x, x);
}

template <class Value, class T, size_t width>
HWY_INLINE Bundle<T, width> diffabs(const Value& value, const Bundle<T, width>& delta) {
  const Bundle<T, width> outward = flipped_by(delta, Bundle<T, width>::of(value));
  return outward.at_least(Bundle<T, width>::of(absolute(value) * -2.0F) - outward);
}

#define MS_INLINE HWY_INLINE
#include "fractal/formula/operations.inc"
#undef MS_INLINE

template <class T>
struct FormulaSteps {
  using V = Vector<T>;
  static constexpr bool quadratic = false;
  static constexpr float size_scale = GENERAL_SIZE_SCALE;
  static constexpr int tangents = 2;
  using Tangents = std::array<V, tangents>;
  static constexpr size_t plain_width = in_flight - 2;

  template <size_t width>
  static HWY_INLINE void step(const Phase& phase, std::array<V, width>& x, std::array<V, width>& y,
                              const std::array<V, width>& cx, const std::array<V, width>& cy) {
    using Number = Bundle<T, width>;
    Number re{x};
    Number im{y};
    apply_operations(phase, re, im, [](const Number&, const Number&) {});
    x = (re + Number{cx}).vectors;
    y = (im + Number{cy}).vectors;
  }

  static HWY_INLINE void step_tangents(const Phase& phase, V x, V y, Tangents& tangent_x,
                                       Tangents& tangent_y) {
    using Number = Bundle<T, tangents>;
    Number re{tangent_x};
    Number im{tangent_y};
    apply_jacobian(phase, Number::each(x), Number::each(y), re, im,
                   [](const Number&, const Number&) {});
    tangent_x = re.vectors;
    tangent_y = im.vectors;
  }

  static HWY_INLINE int phase_of(const Reference& reference, int node) {
    return reference.tree.general[node].phase;
  }

  static HWY_INLINE std::complex<double> narrowed(std::complex<double> value) { return value; }
  static HWY_INLINE std::complex<double> narrowed(const PartsExp& value) {
    return {value.re.to_double(), value.im.to_double()};
  }

  /// Gives perturbed numbers the reference's next value, each time that it is called.
  template <class Value>
  struct NextValue {
    template <class Part>
    HWY_INLINE void operator()(Part& re, Part& im) {
      re.value = re.value_in_units = static_cast<T>(narrowed(*values).real());
      im.value = im.value_in_units = static_cast<T>(narrowed(*values).imag());
      ++values;
    }

    const Value* values;
  };

  template <size_t width, class Value>
  static HWY_INLINE void plain_step(const Phase& phase, const Value* values,
                                    std::array<V, width>& x, std::array<V, width>& y,
                                    const std::array<V, width>& dx,
                                    const std::array<V, width>& dy) {
    using Delta = Bundle<T, width>;
    Perturbed<T, Delta, One> re{.delta = {x}};
    Perturbed<T, Delta, One> im{.delta = {y}};
    NextValue<Value> take_value{values};
    take_value(re, im);
    apply_operations(phase, re, im, take_value);
    x = (re.delta + Delta{dx}).vectors;
    y = (im.delta + Delta{dy}).vectors;
  }

  template <size_t count, class Value>
  static HWY_INLINE void plain_tangents(const Phase& phase, const Value* values, V x, V y,
                                        std::array<V, count>& tangent_x,
                                        std::array<V, count>& tangent_y) {
    using Delta = Bundle<T, count>;
    Perturbed<T, Delta, One> re{.delta = Delta::each(x)};
    Perturbed<T, Delta, One> im{.delta = Delta::each(y)};
    NextValue<Value> take_value{values};
    take_value(re, im);
    Delta moved_x{tangent_x};
    Delta moved_y{tangent_y};
    apply_jacobian(phase, re, im, moved_x, moved_y, take_value);
    tangent_x = moved_x.vectors;
    tangent_y = moved_y.vectors;
  }

  /// What happens at a node's start.
  template <class W>
  struct Entry {
    HWY_INLINE Entry(const Job& job, int index)
        : Entry(job, job.reference->tree.nodes[index], job.reference->tree.general[index]) {}
    HWY_INLINE Entry(const Job& job, const SkipNode& node, const GeneralSkip& skip)
        : reference(W::all(node.z)),
          ratio(splat<T>(node.z == ComplexExp() ? 0 : rebase_ratio(job.formula))),
          phase(job.formula.phases()[skip.phase]),
          wide_values(job.reference->tree.start_values.data() + skip.first_value) {}

    HWY_INLINE Mask<T> should_rebase(const W& whole, const W& z) const {
      const W scaled = W{z.x, z.y, hn::Sub(z.exponent, whole.exponent)}.narrowed();
      return hn::Lt(whole.larger_part(), hn::Mul(ratio, scaled.larger_part()));
    }

    HWY_INLINE W first_step(const W& z) const {
      if constexpr (W::has_exponent) {
        return scaled_step<false>(z, z).normalised();
      } else {
        std::array<V, 1> x{z.x};
        std::array<V, 1> y{z.y};
        plain_step<1>(phase, wide_values, x, y, {splat<T>(0)}, {splat<T>(0)});
        return {x[0], y[0], z.exponent};
      }
    }

    HWY_INLINE W first_tangent(const W& /*whole*/, const W& z, const W& tangent) const {
      if constexpr (W::has_exponent) {
        return scaled_step<true>(z, tangent).normalised();
      } else {
        std::array<V, 1> x{tangent.x};
        std::array<V, 1> y{tangent.y};
        plain_tangents<1>(phase, wide_values, z.x, z.y, x, y);
        return {x[0], y[0], z.exponent};
      }
    }

    /// Returns z after the step, or else the tangent.
    template <bool of_tangent>
    HWY_INLINE W scaled_step(const W& z, const W& tangent) const {
      using Number = Bundle<T, 1>;
      using Part = Perturbed<Number, Number, Number>;
      const V scale = hn::Max(hn::Max(reference.exponent, z.exponent), splat<T>(-(1 << 25)));
      const V unit_exponent = hn::Sub(z.exponent, scale);
      size_t index = 0;
      const auto take_part = [&](Part& part, FloatExp value) HWY_ATTR {
        const V shift =
            hn::NegMulAdd(scale, splat<T>(phase.value_degrees[index]), splat<T>(value.exponent));
        part.value = Number{{W::two_to(shift)}} * value.mantissa;
        part.value_in_units = Number{{W::two_to(hn::Sub(shift, unit_exponent))}} * value.mantissa;
      };
      const auto take_value = [&](Part& re, Part& im) HWY_ATTR {
        take_part(re, wide_values[index].re);
        take_part(im, wide_values[index].im);
        ++index;
      };
      const Number unit{{W::two_to(unit_exponent)}};
      Part re{unit, unit, {{z.x}}, unit};
      Part im{unit, unit, {{z.y}}, unit};
      take_value(re, im);
      if constexpr (of_tangent) {
        Number x{{tangent.x}};
        Number y{{tangent.y}};
        apply_jacobian(phase, re, im, x, y, take_value);
        return {x.vectors[0], y.vectors[0],
                hn::MulAdd(scale, splat<T>(phase.degree - 1), tangent.exponent)};
      } else {
        apply_operations(phase, re, im, take_value);
        return {re.delta.vectors[0], im.delta.vectors[0],
                hn::MulAdd(scale, splat<T>(phase.degree), unit_exponent)};
      }
    }

    W reference;
    V ratio;
    const Phase& phase;
    const PartsExp* wide_values;
  };

  template <class W>
  struct Skip {
    using Matrix = std::array<V, 4>;

    HWY_INLINE Skip(const Job& job, int node)
        : Skip(job, job.reference->tree.general[node], job.reference->tree.nodes[node].w_limit) {}
    HWY_INLINE Skip(const Job& job, const GeneralSkip& general, int w_limit)
        : unit_exponent(splat<T>(-w_limit)) {
      const ScaledSkip skip(general, w_limit, job.dc_axis);
      a_exponent = splat<T>(skip.a_exponent);
      b_exponent = splat<T>(skip.b_exponent);
      for (size_t k = 0; k < 4; ++k) {
        a[k] = splat<T>(skip.a[k]);
        along_x[k] = splat<T>(skip.along_x[k]);
        along_y[k] = splat<T>(skip.along_y[k]);
        along_xx[k] = splat<T>(skip.along_xx[k]);
        along_yy[k] = splat<T>(skip.along_yy[k]);
        b[k] = splat<T>(skip.b[k]);
      }
    }

    static HWY_INLINE W transformed(const Matrix& matrix, V exponent, const W& w) {
      const V x = hn::MulAdd(matrix[0], w.x, hn::Mul(matrix[1], w.y));
      const V y = hn::MulAdd(matrix[2], w.x, hn::Mul(matrix[3], w.y));
      if constexpr (W::has_exponent) return W{x, y, hn::Add(exponent, w.exponent)}.normalised();
      return {hn::Mul(x, W::two_to(exponent)), hn::Mul(y, W::two_to(exponent)), splat<T>(0)};
    }

    HWY_INLINE W operator()(const W& w, const W& moved, const W& dc) const {
      const V scale =
          W::two_to(W::has_exponent ? hn::Add(unit_exponent, w.exponent) : unit_exponent);
      const V x = hn::Mul(w.x, scale);
      const V y = hn::Mul(w.y, scale);
      Matrix matrix;
      for (size_t k = 0; k < 4; ++k) {
        matrix[k] = hn::MulAdd(hn::MulAdd(along_xx[k], x, along_x[k]), x,
                               hn::MulAdd(hn::MulAdd(along_yy[k], y, along_y[k]), y, a[k]));
      }
      return transformed(matrix, a_exponent, moved).plus(transformed(b, b_exponent, dc));
    }

    V a_exponent, b_exponent, unit_exponent;
    Matrix a, along_x, along_y, along_xx, along_yy, b;
  };
};

}  // namespace mscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
