#pragma once

#include <complex>

#include "fractal/formula/formula.h"

namespace mscope {

namespace doubles {

inline double absolute(double x) { return std::abs(x); }

#define MS_INLINE inline
#include "fractal/formula/operations.inc"
#undef MS_INLINE

}  // namespace doubles

/// One step of a formula, in doubles.
inline std::complex<double> plain_step(const Phase& phase, std::complex<double> z,
                                       std::complex<double> c) {
  double x = z.real();
  double y = z.imag();
  doubles::apply_operations(phase, x, y, [](double, double) {});
  return {x + c.real(), y + c.imag()};
}

}  // namespace mscope
