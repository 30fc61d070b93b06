#pragma once

#include <cstdint>  // before mpfr.h, which looks for it

#include <mpfr.h>

#include "numbers/decimal.h"
#include "numbers/float_exp.h"

namespace mscope {

/// Owns an MPFR number. Pass get() to MPFR's functions.
class BigFloat {
 public:
  explicit BigFloat(mpfr_prec_t bits) {
    mpfr_init2(value_, bits);
    mpfr_set_zero(value_, 1);
  }
  BigFloat(const Decimal& decimal, mpfr_prec_t bits) : BigFloat(bits) {
    mpfr_set_str(value_, decimal.text().c_str(), 10, MPFR_RNDN);
  }
  BigFloat(FloatExp number, mpfr_prec_t bits) : BigFloat(bits) {
    mpfr_set_d(value_, number.mantissa, MPFR_RNDN);
    if (number.mantissa != 0) mpfr_mul_2si(value_, value_, number.exponent, MPFR_RNDN);
  }
  BigFloat(const BigFloat& other) : BigFloat(mpfr_get_prec(other.value_)) { *this = other; }
  /// Keeps its own precision.
  BigFloat& operator=(const BigFloat& other) {
    if (this != &other) mpfr_set(value_, other.value_, MPFR_RNDN);
    return *this;
  }
  ~BigFloat() { mpfr_clear(value_); }

  mpfr_ptr get() { return value_; }
  mpfr_srcptr get() const { return value_; }

  FloatExp approximate() const {
    long exponent = 0;
    const double mantissa = mpfr_get_d_2exp(&exponent, value_, MPFR_RNDN);
    return {mantissa, exponent};
  }

  /// Rounded to that many significant digits, without trailing zeros.
  Decimal to_decimal(int64_t digits) const;

 private:
  mpfr_t value_;
};

}  // namespace mscope
