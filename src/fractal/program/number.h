#pragma once

#include <optional>

#include "fractal/program/code.h"

namespace mscope::typed {

/// A complex number while code is being written. A wide one has an exponent of its own, so it has
/// no limit of range, and what is computed from it is wide too.
struct Number {
  Number(Real real = 0, Real imaginary = 0) : re(real), im(imaginary) {}
  Number(double real) : re(real) {}
  /// The larger part of the mantissa should be near 1.
  Number(Real real, Real imaginary, Real scale) : re(real), im(imaginary), exponent(scale) {}

  bool is_zero() const { return re.is(0) && im.is(0); }
  /// Another mantissa, with this exponent.
  Number with(const Real& real, const Real& imaginary) const;
  /// With the larger part of its mantissa between 1 and 2.
  Number widened() const;
  Number narrowed() const;

  Real re, im;
  std::optional<Real> exponent;
  int products = 0;  ///< How many have moved the mantissa away from 1 since it was last widened.
};

inline Number operator-(const Number& a) { return a.with(-a.re, -a.im); }
inline Number conjugate(const Number& a) { return a.with(a.re, -a.im); }
inline Number times_i(const Number& a) { return a.with(-a.im, a.re); }
Number real_part(const Number& a);
inline Number imaginary_part(const Number& a) { return real_part(-times_i(a)); }

Number operator+(const Number& a, const Number& b);
inline Number operator-(const Number& a, const Number& b) { return a + -b; }
Number operator*(const Number& a, const Number& b);
Number reciprocal(const Number& a);
Number norm(const Number& a);
Number select(const Real& condition, const Number& a, const Number& b);

/// Stands for the logarithm of 0, so that 0 to a positive power is 0.
constexpr double log_of_zero = -0x1p20;

/// These two are on the principal branch. `non_negative` says that `a` is known to be such a real.
Number square_root(const Number& a, bool non_negative);
Number log(const Number& a, bool non_negative);
Number exp(const Number& a);
Number sinh(const Number& a);
Number cosh(const Number& a);
Number tanh(const Number& a);

/// |re| + |im|, which is cheaper than the modulus and serves wherever sizes are compared.
inline Number size_of(const Number& a) { return a.with(absolute(a.re) + absolute(a.im), 0); }
/// Compares two sizes.
Real is_smaller(const Number& a, const Number& b);
Number larger_size(const Number& a, const Number& b);
Real is_finite(const Number& a);

}  // namespace mscope::typed
