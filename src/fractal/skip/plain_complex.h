#pragma once

#include <complex>

// The standard library's versions of these are several times as slow, since they mend infinities.

namespace mscope {

inline std::complex<double> times(std::complex<double> p, std::complex<double> q) {
  return {p.real() * q.real() - p.imag() * q.imag(), p.real() * q.imag() + p.imag() * q.real()};
}

inline double squared_size(std::complex<double> z) {
  return z.real() * z.real() + z.imag() * z.imag();
}

}  // namespace mscope
