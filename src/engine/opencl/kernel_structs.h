#pragma once

#include <algorithm>
#include <array>
#include <complex>

#include "engine/opencl/program_source.h"
#include "kernels/shared/maths.h"

namespace mscope::kernel {

/// A number as the sum of two floats; see kernels/shared/numbers.cl.
struct alignas(8) FloatPair {
  explicit FloatPair(double value = 0)
      : leading(static_cast<float>(value)), rest(static_cast<float>(value - leading)) {}

  float leading, rest;
};

/// The structs of the kernels that iterate floats, FloatPairs or doubles.
template <class NumberType>
struct Structs {
  using Number = NumberType;
  using real = std::conditional_t<std::is_same_v<Number, double>, double, float>;

  /// OpenCL aligns a vector to its size.
  struct alignas(2 * sizeof(Number)) Complex {
    Complex(std::complex<double> z = 0) : x(z.real()), y(z.imag()) {}
    Number x, y;
  };
  struct alignas(4 * sizeof(Number)) Matrix {
    Matrix(const std::array<double, 4>& entries = {})
        : upper({entries[0], entries[1]}), lower({entries[2], entries[3]}) {}
    Complex upper, lower;
  };
  struct alignas(4 * sizeof(real)) real4 {
    real4(const std::array<double, 4>& entries = {}) { std::ranges::copy(entries, parts.begin()); }
    std::array<real, 4> parts{};
  };
  struct alignas(16) Links {
    int w_limit, dc_limit, length, next;
  };

#include "kernels/shared/structs.h"
};

/// Calls `visit` with a value of the Structs that the variant's kernels read.
template <class Visit>
auto with_structs_of(const Variant& variant, const Visit& visit) {
  if (variant.doubles) return visit(Structs<double>());
  return variant.paired ? visit(Structs<FloatPair>()) : visit(Structs<float>());
}

}  // namespace mscope::kernel
