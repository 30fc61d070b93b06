#pragma once

#include <gmp.h>

#include <vector>

#include "fractal/decimal.h"
#include "fractal/float_exp.h"

namespace mscope {

/// Iterates z -> z^2 + c in fixed point on GMP's lowest layer: three squarings a step, with no
/// allocation, rounding or normalisation. |z| must stay below 2^30.
class FixedPointIterator {
 public:
  FixedPointIterator(const Decimal& z_re, const Decimal& z_im, const Decimal& c_re,
                     const Decimal& c_im, int64_t fraction_bits);

  void step();
  ComplexExp value() const;
  int64_t fraction_bits() const { return 64 * (size_ - 1); }

 private:
  using Limbs = std::vector<mp_limb_t>;

  /// Two's complement, with the integer part in the top limb.
  Limbs from_decimal(const Decimal& number) const;
  /// Turns two's complement into a magnitude, and returns whether it was negative.
  bool take_sign(mp_limb_t* number) const;
  FloatExp approximate(const Limbs& magnitude, bool negative) const;

  mp_size_t size_;
  Limbs x_, y_;  // magnitudes
  Limbs c_re_, c_im_;
  bool x_negative_, y_negative_;
  Limbs scratch_;
};

}  // namespace mscope
