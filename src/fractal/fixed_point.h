#pragma once

#include <memory>
#include <span>

#include "fractal/decimal.h"
#include "fractal/float_exp.h"
#include "fractal/formula.h"

namespace mscope {

struct OrbitStart {
  Decimal z_re, z_im;
  Decimal c_re, c_im;
  int64_t fraction_bits = 0;
  Formula formula;
  int phase = 0;  ///< Of the first step.
};

/// Iterates a formula in fixed point, with no allocation or rounding. The parts of the start must
/// be below 2^30, and every value within a step below 2^62.
class FixedPointIterator {
 public:
  virtual ~FixedPointIterator() = default;

  /// Makes a step and returns the new z. `inner` receives the values that the step's
  /// Phase::value_degrees lists after the first.
  virtual PartsExp step(std::span<PartsExp> inner) = 0;
};

/// Uses GMP's low-level mpn functions.
std::unique_ptr<FixedPointIterator> make_gmp_iterator(const OrbitStart& start);

/// The IFMA iterator has fewer bits before the point. It needs c, and every value within a step, to
/// be smaller than this.
constexpr double ifma_max_size = 256;

/// Uses AVX-512's 52-bit multipliers, and computes only the upper half of each product. Null if the
/// processor lacks IFMA, or the numbers are too long for it.
std::unique_ptr<FixedPointIterator> make_ifma_iterator(const OrbitStart& start);

/// The fastest iterator for an orbit whose c, and whose values within a step, stay below `size`.
std::unique_ptr<FixedPointIterator> make_iterator(const OrbitStart& start, double size);

}  // namespace mscope
