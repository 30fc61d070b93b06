#include "fractal/formula/step_derivatives.h"

namespace mscope {

namespace taylor {

/// A real number's Taylor series in the parts x and y of a difference, up to the second order.
struct Series {
  double value = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;

  Series operator+(const Series& b) const {
    return {value + b.value, x + b.x, y + b.y, xx + b.xx, xy + b.xy, yy + b.yy};
  }
  Series operator*(double k) const { return {value * k, x * k, y * k, xx * k, xy * k, yy * k}; }
  Series operator-() const { return *this * -1.0; }
  Series operator-(const Series& b) const { return *this + -b; }
  Series operator*(const Series& b) const {
    return {value * b.value,
            value * b.x + x * b.value,
            value * b.y + y * b.value,
            value * b.xx + x * b.x + xx * b.value,
            value * b.xy + x * b.y + y * b.x + xy * b.value,
            value * b.yy + y * b.y + yy * b.value};
  }
};

/// A value that has underflowed to zero still has its sign.
static Series absolute(const Series& a) { return std::signbit(a.value) ? -a : a; }

#define MS_INLINE inline
#include "fractal/formula/operations.inc"
#undef MS_INLINE

}  // namespace taylor

// A phase is homogeneous: scaling z by 2^e scales a value of degree d by 2^(e d). So the series are
// found in doubles, for a z near 1, and scaled afterwards.
StepDerivatives derivatives_of(const Phase& phase, std::span<const PartsExp> values) {
  const int64_t scale = values.front().joined().exponent;
  size_t index = 0;
  const auto take_value = [&](taylor::Series& x, taylor::Series& y) {
    const PartsExp& value = values[index];
    const int64_t shift = scale * phase.value_degrees[index++];
    x.value = value.re.mantissa * power_of_two(value.re.exponent - shift);
    y.value = value.im.mantissa * power_of_two(value.im.exponent - shift);
  };
  taylor::Series x{.x = 1};
  taylor::Series y{.y = 1};
  take_value(x, y);
  taylor::apply_operations(phase, x, y, take_value);
  const int64_t second = scale * (phase.degree - 2);
  return {{x.x, x.y, y.x, y.y, second + scale},
          {x.xx, x.xy / 2, y.xx, y.xy / 2, second},
          {x.xy / 2, x.yy, y.xy / 2, y.yy, second}};
}

FloatExp growth_of(const Phase& phase, FloatExp size_of_z) {
  double mantissa = phase.degree;
  for (int i = 1; i < phase.degree; ++i) mantissa *= size_of_z.mantissa;
  return {mantissa, size_of_z.exponent * (phase.degree - 1)};
}

FloatExp fold_clearance(const Phase& phase, std::span<const PartsExp> values) {
  FloatExp least = 1;
  size_t index = 0;
  for (const Operation& operation : phase.operations) {
    if (operation.rounds()) ++index;
    if (!operation.folds()) continue;
    const PartsExp& value = values[index];
    const FloatExp part = operation.kind == Operation::Kind::absx ? value.re : value.im;
    if (part.mantissa == 0) return 0;
    least = std::min(least, part.abs() / (value.joined().abs() * phase.value_degrees[index]));
  }
  return least;
}

}  // namespace mscope
