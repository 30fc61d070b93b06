#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>

namespace mscope {

/// 2^n. Outside the range of normal doubles, it saturates to 0 or 2^1023.
inline double power_of_two(int64_t n) {
  return std::bit_cast<double>(static_cast<uint64_t>(std::clamp<int64_t>(n + 1023, 0, 2046)) << 52);
}

/// floor(log2 |x|) of a normal double.
inline int exponent_of(double x) {
  return static_cast<int>((std::bit_cast<uint64_t>(x) >> 52) & 0x7ff) - 1023;
}

/// The exponent of zero. It is so low that comparisons and additions need no special case for zero.
constexpr int64_t zero_exponent = -(int64_t{1} << 40);

/// mantissa * 2^exponent with 1 <= |mantissa| < 2: a double's precision at any depth.
struct FloatExp {
  double mantissa = 0;
  int64_t exponent = zero_exponent;

  FloatExp() = default;
  FloatExp(double value, int64_t scale = 0) {
    const int shift = exponent_of(value);
    if (shift == -1023 || scale < zero_exponent / 2) return;
    mantissa = value * power_of_two(-shift);
    exponent = scale + shift;
  }

  static FloatExp exp2(double power) {
    const double whole = std::floor(power);
    return {std::exp2(power - whole), static_cast<int64_t>(whole)};
  }

  /// Saturates outside a double's range.
  double to_double() const { return mantissa * power_of_two(exponent); }
  double log2() const { return static_cast<double>(exponent) + std::log2(std::abs(mantissa)); }
  double log10() const { return log2() * 0.30102999566398120; }
  FloatExp abs() const { return {std::abs(mantissa), exponent}; }

  FloatExp operator-() const { return {-mantissa, exponent}; }
  friend FloatExp operator*(FloatExp a, FloatExp b) {
    return {a.mantissa * b.mantissa, a.exponent + b.exponent};
  }
  friend FloatExp operator/(FloatExp a, FloatExp b) {
    return {a.mantissa / b.mantissa, a.exponent - b.exponent};
  }
  friend FloatExp operator+(FloatExp a, FloatExp b) {
    const int64_t top = std::max(a.exponent, b.exponent);
    return {
        a.mantissa * power_of_two(a.exponent - top) + b.mantissa * power_of_two(b.exponent - top),
        top};
  }
  friend FloatExp operator-(FloatExp a, FloatExp b) { return a + -b; }
  friend bool operator==(const FloatExp&, const FloatExp&) = default;
  friend std::partial_ordering operator<=>(FloatExp a, FloatExp b) {
    return (a - b).mantissa <=> 0.0;
  }
};

/// (re + i im) * 2^exponent, with the larger part between 1 and 2 in size.
struct ComplexExp {
  double re = 0;
  double im = 0;
  int64_t exponent = zero_exponent;

  ComplexExp() = default;
  ComplexExp(double x, double y, int64_t scale = 0) {
    const int shift = exponent_of(std::max(std::abs(x), std::abs(y)));
    if (shift == -1023 || scale < zero_exponent / 2) return;
    re = x * power_of_two(-shift);
    im = y * power_of_two(-shift);
    exponent = scale + shift;
  }
  ComplexExp(FloatExp x, FloatExp y) : exponent(std::max(x.exponent, y.exponent)) {
    re = x.mantissa * power_of_two(x.exponent - exponent);
    im = y.mantissa * power_of_two(y.exponent - exponent);
  }

  FloatExp real() const { return {re, exponent}; }
  FloatExp imag() const { return {im, exponent}; }
  FloatExp abs() const { return {std::sqrt(re * re + im * im), exponent}; }
  std::complex<double> to_double() const {
    return {re * power_of_two(exponent), im * power_of_two(exponent)};
  }

  ComplexExp operator-() const { return {-re, -im, exponent}; }
  friend ComplexExp operator*(ComplexExp a, ComplexExp b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re, a.exponent + b.exponent};
  }
  friend ComplexExp operator*(ComplexExp a, FloatExp b) {
    return {a.re * b.mantissa, a.im * b.mantissa, a.exponent + b.exponent};
  }
  friend ComplexExp operator/(ComplexExp a, ComplexExp b) {
    const double norm = b.re * b.re + b.im * b.im;
    return a * ComplexExp(b.re / norm, -b.im / norm, -b.exponent);
  }
  friend ComplexExp operator+(ComplexExp a, ComplexExp b) {
    const int64_t top = std::max(a.exponent, b.exponent);
    const double sa = power_of_two(a.exponent - top);
    const double sb = power_of_two(b.exponent - top);
    return {a.re * sa + b.re * sb, a.im * sa + b.im * sb, top};
  }
  friend ComplexExp operator-(ComplexExp a, ComplexExp b) { return a + -b; }
  friend bool operator==(const ComplexExp&, const ComplexExp&) = default;
};

/// A complex number whose parts each have an exponent. A fold needs the smaller part in full.
struct PartsExp {
  FloatExp re, im;

  ComplexExp joined() const { return {re, im}; }
};

}  // namespace mscope
