#pragma once

#include <array>
#include <complex>
#include <cstdint>

#include "base/geometry.h"
#include "engine/opencl/formula_source.h"

// The host's side of the structs that the kernels read. Their sizes go to the OpenCL compiler,
// where CHECK_SIZE compares them with the kernels' own.

namespace mscope::kernel {

/// ReturnMap in kernels/shared/common.cl.
template <class Real>
struct ReturnMap {
  std::complex<Real> centre, gain;
  std::array<std::complex<Real>, 4> bends;
  std::complex<Real> inverse_scale;
  Real cycle_tolerance, escape_size;
  int32_t inverse_exponent, period;
};

/// Launch in kernels/shared/common.cl.
template <class Real>
struct Launch {
  int64_t limit, done;
  std::complex<Real> centre, across, down, first, c, axis;
  Real cycle_tolerance, padding;
  std::array<std::complex<Real>, 2> c_tangents;
  ReturnMap<Real> map;
  std::complex<float> down_over_across;
  int32_t pattern, stripes, finds_period, more_padding;
  int32_t left, top, right, bottom, columns, rows, level, frame_width, budget, julia, shortcuts;
  int32_t exponent, dc_exponent, first_node;
  uint32_t unfinished_before;
  int32_t hands_off;
};

/// Node in kernels/iterate/quadratic.cl.
template <class Real>
struct alignas(16) QuadraticNode {
  int32_t w_limit, dc_limit, length, next;
  std::array<std::complex<Real>, 3> mantissas;
  std::complex<Real> c, d;
  std::array<int32_t, 3> exponents;
  int32_t start, orbit_end;
};

/// Node in kernels/iterate/general.cl.
template <class Real>
struct alignas(4 * sizeof(Real)) GeneralNode {
  std::array<Real, 4> a, along_x, along_y, b;
  int32_t w_limit, dc_limit, length, next;
  std::complex<Real> z;
  int32_t z_exponent, a_exponent, b_exponent, bend_exponent;
  int32_t start, orbit_end, phase, first_value;
};

/// WideParts in kernels/iterate/extended_exponent.cl.
template <class Real>
struct WideParts {
  Real x, y;
  int32_t x_exponent, y_exponent;
};

/// The size of Paused in kernels/iterate/direct.cl.
template <class Real>
constexpr size_t paused_bytes = 4 * sizeof(Real) + 2 * sizeof(int32_t);

/// The size of Pixel in kernels/iterate/perturb.cl.
template <class Real>
constexpr size_t pixel_bytes = sizeof(Real) == sizeof(double) ? 88 : 64;

/// What a Trace of kernels/iterate/trace.cl adds to those two, at most.
template <class Real>
size_t trace_bytes(const Variant& variant) {
  const size_t tangents = !variant.traced ? 0 : variant.formula.is_quadratic() ? 1 : 2;
  return divide_up<size_t>(tangents * 3 * sizeof(Real) + (variant.observes ? 20 : 0), 8) * 8;
}

/// The most bytes that any kernel keeps for a sample between launches, besides its trace.
constexpr size_t state_bytes = pixel_bytes<double>;

}  // namespace mscope::kernel
