#include "fractal/orbit/fixed_point_program.h"

#if defined(__x86_64__) && defined(__GNUC__)

#include <immintrin.h>

#include <array>
#include <vector>

#include "numbers/big_float.h"
#include "numbers/rounded_sum.h"

#define WITH_IFMA __attribute__((target("avx512f,avx512dq,avx512ifma")))

namespace mscope {

namespace {

constexpr int digit_bits = 52;
constexpr int64_t digit_mask = (int64_t{1} << digit_bits) - 1;
constexpr ptrdiff_t lanes = 8;
constexpr __mmask8 all_lanes = 0xff;
/// The longest number. A 64-bit lane can sum this many 52-bit digits without overflowing.
constexpr ptrdiff_t most_digits = 4096;
/// Extra precision that absorbs the error from leaving out the lower half of each product.
constexpr int guard_bits = 16;

ptrdiff_t digits_for(int64_t bits) {
  return ((bits + guard_bits) / (digit_bits * lanes) + 1) * lanes;
}

/// Digits from the most significant on, with a vector of zeros before and after.
class Digits {
 public:
  explicit Digits(ptrdiff_t count) : vectors_(count / lanes + 2) {}
  int64_t* data() { return reinterpret_cast<int64_t*>(&vectors_[1]); }
  const int64_t* data() const { return reinterpret_cast<const int64_t*>(&vectors_[1]); }
  template <class Bytes>
  void transfer(Bytes& bytes) {
    bytes(vectors_);
  }

 private:
  struct alignas(64) Vector {
    std::array<int64_t, lanes> digits;
  };
  std::vector<Vector> vectors_;
};

WITH_IFMA inline __m512i load(const int64_t* from) { return _mm512_loadu_si512(from); }

/// The low and the high 52 bits of digits' products, summed over eight columns.
struct ColumnSums {
  __m512i low, high;

  WITH_IFMA void add(int64_t digit, const int64_t* others) {
    const __m512i a = _mm512_set1_epi64(digit);
    __m512i b = load(others);
    // GCC would load it for each use, and a load that crosses two cache lines is slow.
    __asm__("" : "+v"(b));
    low = _mm512_madd52lo_epu64(low, a, b);
    high = _mm512_madd52hi_epu64(high, a, b);
  }
};

class IfmaArithmetic {
 public:
  /// whole + the sum of digit[i] 2^(-52 (i + 1)). Only the whole part has a sign.
  struct Number {
    int64_t whole = 0;
    Digits fraction;
  };

  explicit IfmaArithmetic(const OrbitStart& start)
      : count_(digits_for(start.fraction_bits)), low_(count_), high_(count_) {}

  /// The digits beyond these keep old values, which are no larger than the error that is allowed.
  void set_bits(int64_t bits) { count_ = digits_for(bits); }

  Number from(const Decimal& decimal) const {
    BigFloat rest(decimal, digit_bits * (count_ + 2));
    const auto take_whole = [&] {
      const double taken = std::floor(mpfr_get_d(rest.get(), MPFR_RNDD));
      mpfr_sub_d(rest.get(), rest.get(), taken, MPFR_RNDD);
      mpfr_mul_2ui(rest.get(), rest.get(), digit_bits, MPFR_RNDD);
      return static_cast<int64_t>(taken);
    };
    Number number{take_whole(), Digits(count_)};
    std::generate_n(number.fraction.data(), count_, take_whole);
    return number;
  }

  template <class Bytes>
  static void transfer(Bytes& bytes, Number& number) {
    bytes(number.whole);
    number.fraction.transfer(bytes);
  }

  WITH_IFMA void add(Number& out, const Number& a, const Number& b) const {
    assign(out, a.whole + b.whole, [&](ptrdiff_t i) WITH_IFMA { return at(a, i) + at(b, i); });
  }
  WITH_IFMA void subtract(Number& out, const Number& a, const Number& b) const {
    assign(out, a.whole - b.whole, [&](ptrdiff_t i) WITH_IFMA { return at(a, i) - at(b, i); });
  }
  WITH_IFMA void negate(Number& out, const Number& a) const {
    assign(out, -a.whole, [&](ptrdiff_t i) WITH_IFMA { return -at(a, i); });
  }
  WITH_IFMA void absolute(Number& out, const Number& a) const {
    if (a.whole < 0) return negate(out, a);
    assign(out, a.whole, [&](ptrdiff_t i) WITH_IFMA { return at(a, i); });
  }

  WITH_IFMA void multiply(Number& out, const Number& a, const Number& b) {
    sum_columns(a.fraction.data(), b.fraction.data());
    const __m512i mask = _mm512_set1_epi64(digit_mask);
    assign(out, a.whole * b.whole, [&](ptrdiff_t i) WITH_IFMA {
      return (load(high_.data() + i) & mask) + (load(low_.data() + i - 1) & mask) +
             _mm512_maskz_srli_epi64(all_lanes, load(high_.data() + i + 1), digit_bits) +
             _mm512_maskz_srli_epi64(all_lanes, load(low_.data() + i), digit_bits) +
             at(a, i) * b.whole + at(b, i) * a.whole;
    });
  }

  FloatExp approximate(const Number& number) const {
    // Ones' complement stands in for negation; they differ by one unit in the last place.
    const bool negative = number.whole < 0;
    const auto digit = [&](ptrdiff_t i) {
      if (i < 0) return static_cast<double>(negative ? ~number.whole : number.whole);
      if (i >= count_) return 0.0;
      return static_cast<double>(number.fraction.data()[i] ^ (negative ? digit_mask : 0));
    };
    ptrdiff_t first = -1;
    while (first < count_ && digit(first) == 0) ++first;
    const double size =
        rounded_sum(digit(first), 0x1p-52 * digit(first + 1), 0x1p-104 * digit(first + 2));
    return {negative ? -size : size, -digit_bits * (first + 1)};
  }

 private:
  WITH_IFMA static __m512i at(const Number& number, ptrdiff_t i) {
    return load(number.fraction.data() + i);
  }

  /// Stores a number whose digits, eight from each call of `raw`, may be negative or too large.
  template <class Raw>
  WITH_IFMA void assign(Number& out, int64_t whole, const Raw& raw) const {
    int64_t* const digits = out.fraction.data();
    __m512i carries_below = _mm512_setzero_si512();
    __m512i all_bits = carries_below;
    for (ptrdiff_t i = count_ - lanes; i >= 0; i -= lanes) {
      const __m512i value = raw(i);
      const __m512i carries = _mm512_maskz_srai_epi64(all_lanes, value, digit_bits);
      const __m512i settled =
          (value & digit_mask) + _mm512_maskz_alignr_epi64(all_lanes, carries_below, carries, 1);
      _mm512_storeu_si512(digits + i, settled);
      all_bits |= settled;
      carries_below = carries;
    }
    out.whole = whole + carries_below[0];
    // A carry goes on to a second digit only across a run of zeros or ones, which is rare.
    if (_mm512_test_epi64_mask(all_bits, _mm512_set1_epi64(~digit_mask)) == 0) return;
    int64_t carry = 0;
    for (ptrdiff_t i = count_ - 1; i >= 0; --i) {
      const int64_t total = digits[i] + carry;
      digits[i] = total & digit_mask;
      carry = total >> digit_bits;
    }
    out.whole += carry;
  }

  /// The upper half of a product of two fractions. Column k sums the products of digits i and j
  /// with i + j = k.
  WITH_IFMA void sum_columns(const int64_t* a, const int64_t* b) {
    ptrdiff_t length = count_;
    while (length > 0 && a[length - 1] == 0) --length;
    for (ptrdiff_t column = 0; column < count_; column += lanes) {
      // Eight sums in flight hide the multipliers' latency.
      std::array<ColumnSums, 4> sums{};
      for (ptrdiff_t i = 0, end = std::min(column + lanes, length); i < end; i += 4) {
        sums[0].add(a[i], b + column - i);
        sums[1].add(a[i + 1], b + column - i - 1);
        sums[2].add(a[i + 2], b + column - i - 2);
        sums[3].add(a[i + 3], b + column - i - 3);
      }
      _mm512_storeu_si512(low_.data() + column,
                          _mm512_add_epi64(_mm512_add_epi64(sums[0].low, sums[1].low),
                                           _mm512_add_epi64(sums[2].low, sums[3].low)));
      _mm512_storeu_si512(high_.data() + column,
                          _mm512_add_epi64(_mm512_add_epi64(sums[0].high, sums[1].high),
                                           _mm512_add_epi64(sums[2].high, sums[3].high)));
    }
  }

  ptrdiff_t count_;
  Digits low_, high_;
};

}  // namespace

std::unique_ptr<FixedPointIterator> make_ifma_iterator(const OrbitStart& start) {
  const bool has_ifma = vectors_are_avx512() && __builtin_cpu_supports("avx512ifma");
  if (digits_for(start.fraction_bits) > most_digits || !has_ifma) return nullptr;
  return std::make_unique<ProgramIterator<IfmaArithmetic>>(start);
}

}  // namespace mscope

#else

std::unique_ptr<mscope::FixedPointIterator> mscope::make_ifma_iterator(
    const OrbitStart& /*start*/) {
  return nullptr;
}

#endif
