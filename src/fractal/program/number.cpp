#include "fractal/program/number.h"

#include <numbers>

namespace mscope::typed {

namespace {

Number as_wide(const Number& a) { return a.exponent ? a : a.widened(); }

Real mantissa_norm(const Number& a) { return a.re * a.re + a.im * a.im; }

/// The real sinh and cosh, from one exponential that is accurate near 0.
std::pair<Real, Real> hyperbolic_pair(const Real& x) {
  const Real grown = operation(Opcode::expm1, absolute(x));
  const Real shrunk = 1 / (grown + 1);
  const Real size = (grown + grown * shrunk) * 0.5;
  return {select(x < 0, -size, size), size + shrunk};
}

}  // namespace

Number Number::with(const Real& real, const Real& imaginary) const {
  Number result = *this;
  result.re = real;
  result.im = imaginary;
  return result;
}

Number Number::widened() const {
  const Real shift =
      operation(Opcode::exponent, im.is(0) ? re : larger(absolute(re), absolute(im)));
  const Real factor = two_to(-shift);
  return {re * factor, im * factor, exponent ? larger(*exponent + shift, lowest_exponent) : shift};
}

Number Number::narrowed() const {
  const Real factor = two_to(exponent.value_or(0));
  return {re * factor, im * factor};
}

Number real_part(const Number& a) {
  const Number part = a.with(a.re, 0);
  return a.exponent && !a.im.is(0) ? part.widened() : part;
}

Number operator+(const Number& a, const Number& b) {
  if (a.is_zero() || b.is_zero()) return a.is_zero() ? b : a;
  if (!a.exponent && !b.exponent) return {a.re + b.re, a.im + b.im};
  const Number x = as_wide(a);
  const Number y = as_wide(b);
  const Real top = larger(*x.exponent, *y.exponent);
  const Real p = two_to(*x.exponent - top);
  const Real q = two_to(*y.exponent - top);
  return Number(x.re * p + y.re * q, x.im * p + y.im * q, top).widened();
}

Number operator*(const Number& a, const Number& b) {
  if (a.is_zero() || b.is_zero()) return {};
  const bool wide = a.exponent || b.exponent;
  const Number x = wide ? as_wide(a) : a;
  const Number y = wide ? as_wide(b) : b;
  const bool is_square = x.re == y.re && x.im == y.im;
  Number product(x.re * y.re - x.im * y.im,
                 is_square ? (x.re + x.re) * x.im : x.re * y.im + x.im * y.re);
  if (!wide) return product;
  product.exponent = *x.exponent + *y.exponent;
  product.products = x.products + y.products + 1;
  return product.products > 3 ? product.widened() : product;
}

Number reciprocal(const Number& a) {
  const Real scale = 1 / mantissa_norm(a);
  Number result = a.im.is(0) ? a.with(1 / a.re, 0) : a.with(a.re * scale, -a.im * scale);
  if (a.exponent) result.exponent = -*a.exponent;
  return result;
}

Number norm(const Number& a) {
  if (!a.exponent) return mantissa_norm(a);
  return Number(mantissa_norm(a), 0, *a.exponent * 2).widened();
}

Number select(const Real& condition, const Number& a, const Number& b) {
  if (!a.exponent && !b.exponent)
    return {select(condition, a.re, b.re), select(condition, a.im, b.im)};
  const Number x = as_wide(a);
  const Number y = as_wide(b);
  Number result(select(condition, x.re, y.re), select(condition, x.im, y.im),
                select(condition, *x.exponent, *y.exponent));
  result.products = std::max(x.products, y.products);
  return result;
}

Number square_root(const Number& a, bool non_negative) {
  if (a.exponent) {
    const Real half = nearest_whole(*a.exponent * 0.5);
    const Number root =
        square_root(Number(a.re, a.im, *a.exponent - half * 2).narrowed(), non_negative);
    return Number(root.re, root.im, half).widened();
  }
  if (non_negative) return square_root(a.re);
  const Real big = square_root((square_root(mantissa_norm(a)) + absolute(a.re)) * 0.5);
  const Real little = select(big > 0, absolute(a.im) / (big + big), 0);
  const Real height = select(a.re < 0, big, little);
  return {select(a.re < 0, little, big), select(a.im < 0, -height, height)};
}

Number log(const Number& a, bool non_negative) {
  const Real size = a.im.is(0) ? log(absolute(a.re)) : log(mantissa_norm(a)) * 0.5;
  const Real scaled = size + a.exponent.value_or(0) * std::numbers::ln2;
  const Number result(select(scaled < log_of_zero, log_of_zero, scaled),
                      non_negative ? 0 : atan2(a.im, a.re));
  return a.exponent ? result.widened() : result;
}

Number exp(const Number& a) {
  const Number x = a.narrowed();
  const Real whole = a.exponent ? nearest_whole(x.re * std::numbers::log2e) : 0;
  const Real size = exp(x.re - whole * std::numbers::ln2);
  const Number result(size * cos(x.im), size * sin(x.im));
  return a.exponent ? Number(result.re, result.im, whole).widened() : result;
}

Number sinh(const Number& a) {
  const Number x = a.narrowed();
  const auto [odd, even] = hyperbolic_pair(x.re);
  const Number result(odd * cos(x.im), even * sin(x.im));
  return a.exponent ? select(*a.exponent < -40, a, result) : result;
}

Number cosh(const Number& a) {
  const Number x = a.narrowed();
  const auto [odd, even] = hyperbolic_pair(x.re);
  const Number result(even * cos(x.im), odd * sin(x.im));
  return a.exponent ? result.widened() : result;
}

// The quotient of sinh and cosh would overflow long before it has reached 1.
Number tanh(const Number& a) {
  const Number x = a.narrowed();
  const Real t = operation(Opcode::expm1, absolute(x.re) * -2);
  const Real weight = (t + 1) * 4 * cos(x.im);
  const Real scale = 1 / (t * t + weight * cos(x.im));
  const Real size = -t * (t + 2) * scale;
  const Number result(select(x.re < 0, -size, size), weight * sin(x.im) * scale);
  return a.exponent ? select(*a.exponent < -40, a, result) : result;
}

Real is_smaller(const Number& a, const Number& b) {
  if (!a.exponent && !b.exponent) return a.re < b.re;
  const Number x = as_wide(a);
  const Number y = as_wide(b);
  return x.re * two_to(*x.exponent - *y.exponent) < y.re;
}

Number larger_size(const Number& a, const Number& b) {
  if (a.is_zero() || b.is_zero()) return a.is_zero() ? b : a;
  return a.exponent || b.exponent ? select(is_smaller(a, b), b, a) : larger(a.re, b.re);
}

Real is_finite(const Number& a) { return size_of(a).re < INFINITY; }

}  // namespace mscope::typed
