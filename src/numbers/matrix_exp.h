#pragma once

#include "numbers/float_exp.h"

namespace mscope {

/// A real 2x2 matrix times 2^exponent, with its largest entry between 1 and 2 in size. It takes
/// x + iy to (xx x + xy y) + i (yx x + yy y).
struct MatrixExp {
  double xx = 0, xy = 0, yx = 0, yy = 0;
  int64_t exponent = zero_exponent;

  MatrixExp() = default;
  MatrixExp(double a, double b, double c, double d, int64_t scale = 0) {
    const int shift = exponent_of(
        std::max(std::max(std::abs(a), std::abs(b)), std::max(std::abs(c), std::abs(d))));
    if (shift == -1023 || scale < zero_exponent / 2) return;
    const double factor = power_of_two(-shift);
    xx = a * factor;
    xy = b * factor;
    yx = c * factor;
    yy = d * factor;
    exponent = scale + shift;
  }

  static MatrixExp identity() { return {1, 0, 0, 1}; }

  /// The most that it lengthens a vector: its larger singular value.
  FloatExp norm() const {
    const auto length = [](double x, double y) { return std::sqrt(x * x + y * y); };
    return {(length(xx + yy, yx - xy) + length(xx - yy, yx + xy)) / 2, exponent};
  }

  /// Zero when the matrix is singular.
  MatrixExp inverse() const {
    const double area = xx * yy - xy * yx;
    if (std::abs(area) < 0x1p-1000) return {};
    return {yy / area, -xy / area, -yx / area, xx / area, -exponent};
  }

  friend MatrixExp operator*(const MatrixExp& a, const MatrixExp& b) {
    return {a.xx * b.xx + a.xy * b.yx, a.xx * b.xy + a.xy * b.yy, a.yx * b.xx + a.yy * b.yx,
            a.yx * b.xy + a.yy * b.yy, a.exponent + b.exponent};
  }
  friend MatrixExp operator*(const MatrixExp& a, FloatExp b) {
    const double m = b.mantissa;
    return {a.xx * m, a.xy * m, a.yx * m, a.yy * m, a.exponent + b.exponent};
  }
  friend ComplexExp operator*(const MatrixExp& a, ComplexExp z) {
    return {a.xx * z.re + a.xy * z.im, a.yx * z.re + a.yy * z.im, a.exponent + z.exponent};
  }
  friend MatrixExp operator+(const MatrixExp& a, const MatrixExp& b) {
    const int64_t top = std::max(a.exponent, b.exponent);
    const double sa = power_of_two(a.exponent - top);
    const double sb = power_of_two(b.exponent - top);
    return {a.xx * sa + b.xx * sb, a.xy * sa + b.xy * sb, a.yx * sa + b.yx * sb,
            a.yy * sa + b.yy * sb, top};
  }
};

}  // namespace mscope
