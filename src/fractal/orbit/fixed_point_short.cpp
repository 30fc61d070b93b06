#include "fractal/orbit/fixed_point.h"

#ifdef __SIZEOF_INT128__

#include <array>

#include "numbers/big_float.h"

namespace mscope {

namespace short_numbers {

__extension__ using Signed128 = __int128;

constexpr int most_limbs = 10;
constexpr int limb_bits = 52;
constexpr int64_t limb_mask = (int64_t{1} << limb_bits) - 1;
/// Extra precision that absorbs the error from leaving out the lower half of each product.
constexpr int guard_bits = 6;

constexpr int64_t limbs_for(int64_t bits) {
  return (bits + guard_bits + limb_bits - 1) / limb_bits;
}

#define MS_INLINE [[gnu::always_inline]] inline

/// The sum of limbs[i] 2^(-52 (i + 1)). The limbs have signs and bits to spare, so sums need no
/// carries. The loops unroll, so that a number stays in registers.
template <int count>
struct Fixed {
  std::array<int64_t, count> limbs;

  MS_INLINE Fixed operator+(Fixed b) const {
#pragma GCC unroll 10
    for (int i = 0; i < count; ++i) b.limbs[i] += limbs[i];
    return b;
  }
  /// `flip` is -1 to negate, or 0.
  MS_INLINE Fixed flipped(int64_t flip) const {
    Fixed result;
#pragma GCC unroll 10
    for (int i = 0; i < count; ++i) result.limbs[i] = (limbs[i] ^ flip) - flip;
    return result;
  }
  MS_INLINE Fixed operator-() const { return flipped(-1); }
  MS_INLINE Fixed operator-(const Fixed& b) const { return *this + -b; }

  /// The same number, with every limb but the first from 0 to limb_mask.
  MS_INLINE Fixed carried() const {
    Fixed result = *this;
#pragma GCC unroll 10
    for (int i = count - 1; i > 0; --i) {
      result.limbs[i - 1] += result.limbs[i] >> limb_bits;
      result.limbs[i] &= limb_mask;
    }
    return result;
  }

  MS_INLINE Fixed operator*(const Fixed& b) const {
    Fixed product;
    Signed128 sum = 0;
#pragma GCC unroll 10
    for (int k = count - 1; k >= 0; --k) {
#pragma GCC unroll 10
      for (int i = 0; i <= k; ++i) sum += Signed128{limbs[i]} * b.limbs[k - i];
      if (k + 1 < count) product.limbs[k + 1] = static_cast<int64_t>(sum) & limb_mask;
      sum >>= limb_bits;
    }
    product.limbs[0] = static_cast<int64_t>(sum);
    return product;
  }

  Fixed operator*(float factor) const {
    Fixed constant{};
    double rest = factor;
    for (int64_t& limb : constant.limbs) {
      rest *= 0x1p52;
      limb = static_cast<int64_t>(rest);
      rest -= static_cast<double>(limb);
    }
    return *this * constant;
  }

  /// Each sum is exact until it has all of a double's bits.
  MS_INLINE FloatExp approximate() const {
    double sum = static_cast<double>(limbs[0]) * 0x1p52 + static_cast<double>(limbs[1]);
    int used = 2;
#pragma GCC unroll 10
    for (int i = 2; i < count; ++i) {
      if (std::abs(sum) >= 0x1p62) break;
      sum = sum * 0x1p52 + static_cast<double>(limbs[i]);
      ++used;
    }
    return {sum, -limb_bits * int64_t{used}};
  }
};

template <int count>
MS_INLINE Fixed<count> absolute(const Fixed<count>& x) {
  return x.flipped(x.carried().limbs[0] >> 63);
}

/// One multiplication, in place of two.
template <int count>
MS_INLINE Fixed<count> difference_of_squares(const Fixed<count>& x, const Fixed<count>& y) {
  return (x + y) * (x - y);
}

#include "fractal/formula/operations.inc"
#undef MS_INLINE

template <int count>
Fixed<count> fixed_of(const Decimal& decimal) {
  BigFloat rest(decimal, mpfr_prec_t{limb_bits} * (count + 1));
  Fixed<count> number{};
  for (int64_t& limb : number.limbs) {
    mpfr_mul_2ui(rest.get(), rest.get(), limb_bits, MPFR_RNDN);
    limb = mpfr_get_sj(rest.get(), MPFR_RNDZ);
    mpfr_frac(rest.get(), rest.get(), MPFR_RNDN);
  }
  return number;
}

/// It has cache lines of its own, because another thread may be working beside it.
template <int count>
class alignas(128) Iterator final : public FixedPointIterator {
 public:
  explicit Iterator(const OrbitStart& start)
      : formula_(start.formula),
        phase_(start.phase),
        x_(fixed_of<count>(start.z_re)),
        y_(fixed_of<count>(start.z_im)),
        c_re_(fixed_of<count>(start.c_re)),
        c_im_(fixed_of<count>(start.c_im)) {}

  [[gnu::flatten]] PartsExp step(std::span<PartsExp> inner, int64_t /*bits*/) override {
    Fixed<count> x = x_;
    Fixed<count> y = y_;
    size_t index = 0;
    apply_operations(formula_.phases()[phase_], x, y,
                     [&](const Fixed<count>& re, const Fixed<count>& im) {
                       inner[index++] = {re.approximate(), im.approximate()};
                     });
    if (++phase_ == formula_.cycle_length()) phase_ = 0;
    x_ = x = x + c_re_;
    y_ = y = y + c_im_;
    return {x.approximate(), y.approximate()};
  }

  void save(ByteWriter& write) override { transfer(write); }
  void load(ByteReader& read) override { transfer(read); }

 private:
  template <class Bytes>
  void transfer(Bytes& bytes) {
    bytes(phase_);
    bytes(x_);
    bytes(y_);
  }

  Formula formula_;
  int phase_;
  Fixed<count> x_, y_, c_re_, c_im_;
};

template <int count>
std::unique_ptr<FixedPointIterator> make_with_at_least(const OrbitStart& start) {
  if (limbs_for(start.fraction_bits) <= count) return std::make_unique<Iterator<count>>(start);
  if constexpr (count < most_limbs) return make_with_at_least<count + 1>(start);
  return nullptr;
}

}  // namespace short_numbers

std::unique_ptr<FixedPointIterator> make_short_iterator(const OrbitStart& start) {
  return short_numbers::make_with_at_least<2>(start);
}

}  // namespace mscope

#else

std::unique_ptr<mscope::FixedPointIterator> mscope::make_short_iterator(
    const OrbitStart& /*start*/) {
  return nullptr;
}

#endif
