// What a formula's operations do, written once for any type of real number. Each use of a formula
// runs this code on a type of its own:
//
//   fixed_point.cpp              registers, to list the instructions of the exact step
//   fixed_point_short.cpp        fixed-point numbers of a few words
//   plain_step.h                 doubles
//   step_derivatives.cpp         Taylor series, to find the step's derivatives
//   engine/cpu/formula-inl.h     vectors of pixels
//   engine/opencl/program_source.cpp   text, to write the kernel's step
//
// A number type has +, -, *, multiplication by a float, and absolute(). Perturbation also needs
// diffabs(), and derivatives need flipped_by(). This file is included inside a namespace, because
// the native engine compiles it once for each instruction set. The includer defines MS_INLINE.

template <class N>
MS_INLINE N difference_of_squares(const N& x, const N& y) {
  return x * x - y * y;
}

template <class N>
MS_INLINE N twice(const N& x) {
  return x + x;
}

template <class N>
MS_INLINE N twice_product(const N& x, const N& y) {
  return twice(x * y);
}

/// Takes z = x + iy through a phase, up to the addition of c. `visit(x, y)` is called at each of
/// the values that Phase::value_degrees lists after the first, and may replace them.
template <class N, class Visit>
MS_INLINE void apply_operations(const Phase& phase, N& x, N& y, Visit&& visit) {
  N stored_x = x;
  N stored_y = y;
  const auto* const end = phase.operations.data() + phase.operations.size();
  for (const Operation* operation = phase.operations.data(); operation != end; ++operation) {
    N next_x = x;
    switch (operation->kind) {
      case Operation::Kind::absx:
        x = absolute(x);
        continue;
      case Operation::Kind::absy:
        y = absolute(y);
        continue;
      case Operation::Kind::negx:
        x = -x;
        continue;
      case Operation::Kind::negy:
        y = -y;
        continue;
      case Operation::Kind::store:
        stored_x = x;
        stored_y = y;
        if constexpr (requires { x.cube_with(y, visit); }) {
          if (end - operation > 2 && operation[1].kind == Operation::Kind::sqr &&
              operation[2].kind == Operation::Kind::mul) {
            next_x = x.cube_with(y, visit);
            operation += 2;
            break;
          }
        }
        continue;
      case Operation::Kind::sqr:
        next_x = difference_of_squares(x, y);
        y = twice_product(x, y);
        break;
      case Operation::Kind::mul:
        next_x = x * stored_x - y * stored_y;
        y = x * stored_y + y * stored_x;
        break;
      case Operation::Kind::rot:
        next_x = x * operation->cosine - y * operation->sine;
        y = x * operation->sine + y * operation->cosine;
        break;
    }
    x = next_x;
    if (operation + 1 != end) visit(x, y);
  }
}

/// The unit of deltas that are not scaled.
struct One {};

template <class N>
MS_INLINE N operator*(const N& x, One /*unit*/) {
  return x;
}

/// A real number under perturbation: the reference's `value`, plus `unit` times a pixel's `delta`.
/// The unit lets a delta stand for a difference that its type is too narrow for. Only deltas are
/// accurate after rounding, so the values are then replaced from the reference orbit.
template <class Value, class Delta, class Unit>
struct Perturbed {
  Value value;
  Value value_in_units;  ///< value / unit, which folds compare with the delta.
  Delta delta;
  Unit unit;

  MS_INLINE Perturbed with(const Value& new_value, const Delta& new_delta) const {
    return {new_value, new_value, new_delta, unit};
  }
  MS_INLINE Perturbed operator-() const { return {-value, -value_in_units, -delta, unit}; }
  MS_INLINE Perturbed operator+(const Perturbed& b) const {
    return with(value + b.value, delta + b.delta);
  }
  MS_INLINE Perturbed operator-(const Perturbed& b) const {
    return with(value - b.value, delta - b.delta);
  }
  MS_INLINE Perturbed operator*(float factor) const { return with(value * factor, delta * factor); }
  MS_INLINE Perturbed operator*(const Perturbed& b) const {
    return with(value * b.value, b.delta * value + delta * (b.delta * unit + b.value));
  }
  /// The pixel's value plus the reference's, which both parts of a square share.
  MS_INLINE Delta sum() const { return delta * unit + twice(value); }

  /// Cubes this + iy, and returns the real part. With W for Z + z, the difference is
  /// z (W (W + Z) + Z^2), which takes one product less than a square and a product do.
  template <class Visit>
  MS_INLINE Perturbed cube_with(Perturbed& y, Visit& visit) const {
    const Delta whole_x = delta * unit + value;
    const Delta whole_y = y.delta * unit + y.value;
    Perturbed square_x = *this;
    Perturbed square_y = y;
    visit(square_x, square_y);
    const Delta factor_x = whole_x * sum() - whole_y * y.sum() + square_x.value;
    const Delta factor_y = whole_x * y.sum() + whole_y * sum() + square_y.value;
    const Perturbed x = with(value, delta * factor_x - y.delta * factor_y);
    y.delta = delta * factor_y + y.delta * factor_x;
    return x;
  }
};

template <class... Types>
MS_INLINE Perturbed<Types...> difference_of_squares(const Perturbed<Types...>& x,
                                                    const Perturbed<Types...>& y) {
  return x.with(difference_of_squares(x.value, y.value), x.delta * x.sum() - y.delta * y.sum());
}

template <class... Types>
MS_INLINE Perturbed<Types...> twice_product(const Perturbed<Types...>& x,
                                            const Perturbed<Types...>& y) {
  return x.with(twice(x.value * y.value), x.delta * y.sum() + y.delta * x.sum());
}

/// diffabs(X, x) is |X + x| - |X| without cancellation, a method due to laser blaster.
template <class... Types>
MS_INLINE Perturbed<Types...> absolute(const Perturbed<Types...>& x) {
  return {absolute(x.value), absolute(x.value_in_units), diffabs(x.value_in_units, x.delta),
          x.unit};
}

/// The pixel's own value, and a number that has its sign even where that value underflows.
template <class N>
MS_INLINE N whole_of(const N& x) {
  return x;
}
template <class N>
MS_INLINE N sign_of(const N& x) {
  return x;
}
template <class... Types>
MS_INLINE auto whole_of(const Perturbed<Types...>& x) {
  return x.delta * x.unit + x.value;
}
template <class... Types>
MS_INLINE auto sign_of(const Perturbed<Types...>& x) {
  return x.delta + x.value_in_units;
}

/// A plain or perturbed number with its derivative along some direction: forward-mode automatic
/// differentiation.
template <class N, class Tangent>
struct Dual {
  N value;
  Tangent tangent;

  MS_INLINE Dual operator-() const { return {-value, -tangent}; }
  MS_INLINE Dual operator+(const Dual& b) const { return {value + b.value, tangent + b.tangent}; }
  MS_INLINE Dual operator-(const Dual& b) const { return {value - b.value, tangent - b.tangent}; }
  MS_INLINE Dual operator*(float factor) const { return {value * factor, tangent * factor}; }
  MS_INLINE Dual operator*(const Dual& b) const {
    return {value * b.value, tangent * whole_of(b.value) + b.tangent * whole_of(value)};
  }
};

template <class... Types>
MS_INLINE Dual<Types...> difference_of_squares(const Dual<Types...>& x, const Dual<Types...>& y) {
  return {difference_of_squares(x.value, y.value),
          twice(x.tangent * whole_of(x.value) - y.tangent * whole_of(y.value))};
}

template <class... Types>
MS_INLINE Dual<Types...> twice_product(const Dual<Types...>& x, const Dual<Types...>& y) {
  return {twice_product(x.value, y.value),
          twice(x.tangent * whole_of(y.value) + y.tangent * whole_of(x.value))};
}

/// flipped_by(a, b) is -a where b is negative, and otherwise a.
template <class... Types>
MS_INLINE Dual<Types...> absolute(const Dual<Types...>& x) {
  return {absolute(x.value), flipped_by(x.tangent, sign_of(x.value))};
}

/// Multiplies a tangent by the Jacobian of a phase at x + iy. `visit` is as for apply_operations().
template <class N, class Tangent, class Visit>
MS_INLINE void apply_jacobian(const Phase& phase, const N& x, const N& y, Tangent& tangent_x,
                              Tangent& tangent_y, Visit&& visit) {
  // A lambda here would not be compiled for the includer's instruction set.
  struct VisitValues {
    Visit& visit;
    MS_INLINE void operator()(Dual<N, Tangent>& a, Dual<N, Tangent>& b) const {
      visit(a.value, b.value);
    }
  };
  Dual<N, Tangent> re{x, tangent_x};
  Dual<N, Tangent> im{y, tangent_y};
  apply_operations(phase, re, im, VisitValues{visit});
  tangent_x = re.tangent;
  tangent_y = im.tangent;
}
