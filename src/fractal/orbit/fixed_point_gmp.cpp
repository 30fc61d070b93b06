#include <vector>

#include "fractal/orbit/fixed_point_program.h"
#include "numbers/big_float.h"

namespace mscope {

namespace {

static_assert(GMP_NUMB_BITS == 64);

class GmpArithmetic {
 public:
  struct Number {
    std::vector<mp_limb_t> magnitude;  ///< The integer part is in the top limb.
    bool negative = false;
  };

  explicit GmpArithmetic(const OrbitStart& start)
      : all_(limbs_for(start.fraction_bits)), size_(all_), product_(2 * all_) {}

  /// The limbs below these keep old values, which are no larger than the error that is allowed.
  void set_bits(int64_t bits) { size_ = limbs_for(bits); }

  Number from(const Decimal& decimal) const {
    BigFloat scaled(decimal, 64 * size_);
    mpfr_mul_2si(scaled.get(), scaled.get(), 64 * (size_ - 1), MPFR_RNDN);
    mpz_t whole;
    mpz_init(whole);
    mpfr_get_z(whole, scaled.get(), MPFR_RNDN);
    Number number{std::vector<mp_limb_t>(size_), mpz_sgn(whole) < 0};
    for (mp_size_t i = 0; i < size_; ++i) number.magnitude[i] = mpz_getlimbn(whole, i);
    mpz_clear(whole);
    return number;
  }

  template <class Bytes>
  static void transfer(Bytes& bytes, Number& number) {
    bytes(number.magnitude);
    bytes(number.negative);
  }

  void add(Number& out, const Number& a, const Number& b) const { combine(out, a, b, b.negative); }
  void subtract(Number& out, const Number& a, const Number& b) const {
    combine(out, a, b, !b.negative);
  }
  void negate(Number& out, const Number& a) const {
    mpn_copyi(used(out), used(a), size_);
    out.negative = !a.negative;
  }
  void absolute(Number& out, const Number& a) const {
    mpn_copyi(used(out), used(a), size_);
    out.negative = false;
  }

  void multiply(Number& out, const Number& a, const Number& b) {
    // The integer limbs are zero more often than not, and then the product can leave them out.
    const mp_size_t size = size_ - ((a.magnitude.back() | b.magnitude.back()) == 0 ? 1 : 0);
    mp_size_t zeros = 0;
    while (zeros + 1 < size && used(a)[zeros] == 0) ++zeros;
    product_[2 * size_ - 2] = 0;
    mpn_mul(&product_[zeros], used(b), size, used(a) + zeros, size - zeros);
    mpn_copyi(used(out), &product_[size_ - 1], size_);
    out.negative = a.negative != b.negative;
  }

  FloatExp approximate(const Number& number) const {
    const mp_limb_t* limbs = used(number);
    mp_size_t top = size_ - 1;
    while (top > 0 && limbs[top] == 0) --top;
    if (limbs[top] == 0) return {};
    const int shift = std::countl_zero(limbs[top]);
    const uint64_t below = top > 0 ? limbs[top - 1] : 0;
    const uint64_t leading = (limbs[top] << shift) | ((below >> 1) >> (63 - shift));
    // The last bit stands for all that follow, so that a near tie is rounded the right way.
    const auto mantissa = static_cast<double>(static_cast<int64_t>(leading >> 1 | 1));
    return {number.negative ? -mantissa : mantissa, 64 * (top - size_ + 1) - shift + 1};
  }

 private:
  /// With 16 bits to spare, the orbit rounds to the same doubles as that of the other iterators.
  static mp_size_t limbs_for(int64_t bits) {
    return static_cast<mp_size_t>((bits + 16 + 63) / 64 + 1);
  }
  mp_limb_t* used(Number& number) const { return &number.magnitude[all_ - size_]; }
  const mp_limb_t* used(const Number& number) const { return &number.magnitude[all_ - size_]; }

  void combine(Number& out, const Number& a, const Number& b, bool b_negative) const {
    const mp_limb_t* first = used(a);
    const mp_limb_t* second = used(b);
    if (a.negative == b_negative) {
      mpn_add_n(used(out), first, second, size_);
      out.negative = b_negative;
      return;
    }
    const bool second_is_larger = mpn_cmp(first, second, size_) < 0;
    if (second_is_larger) std::swap(first, second);
    mpn_sub_n(used(out), first, second, size_);
    out.negative = second_is_larger == b_negative;
  }

  mp_size_t all_;
  mp_size_t size_;  // The limbs in use.
  std::vector<mp_limb_t> product_;
};

}  // namespace

std::unique_ptr<FixedPointIterator> make_gmp_iterator(const OrbitStart& start) {
  return std::make_unique<ProgramIterator<GmpArithmetic>>(start);
}

}  // namespace mscope
