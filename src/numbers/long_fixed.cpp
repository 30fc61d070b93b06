#include "numbers/long_fixed.h"

#include "numbers/big_float.h"
#include "numbers/rounded_sum.h"

namespace mscope {

namespace {

class Integer {
 public:
  Integer() { mpz_init(value_); }
  Integer(const Integer&) = delete;
  Integer& operator=(const Integer&) = delete;
  ~Integer() { mpz_clear(value_); }

  operator mpz_ptr() { return value_; }

  void assign(const LongFixed& number, int sign) {
    if (is_negative(number)) sign = -sign;
    const int64_t to_positive = is_negative(number) ? -1 : 1;
    std::vector<uint32_t> magnitude(number.size());
    int64_t borrow = 0;
    for (size_t i = 0; i < number.size(); ++i) {
      const int64_t total = to_positive * number[i] + borrow;
      magnitude[i] = static_cast<uint32_t>(total);
      borrow = total >> 32;
    }
    mpz_import(value_, magnitude.size(), -1, sizeof(uint32_t), 0, 0, magnitude.data());
    if (sign < 0) mpz_neg(value_, value_);
  }

  LongFixed lowest_words(size_t count) const {
    LongFixed words(count);
    int64_t carry = 0;
    for (size_t i = 0; i < count; ++i) {
      const mp_limb_t limb = mpz_getlimbn(value_, static_cast<mp_size_t>(i * 32 / GMP_NUMB_BITS));
      const int64_t word = static_cast<uint32_t>(limb >> (i * 32 % GMP_NUMB_BITS));
      carry = settle_word(words[i], mpz_sgn(value_) * word + carry);
    }
    return words;
  }

 private:
  mpz_t value_;
};

}  // namespace

LongFixed long_fixed(const Decimal& decimal, size_t words) {
  BigFloat scaled(decimal, static_cast<mpfr_prec_t>(32 * words));
  mpfr_mul_2ui(scaled.get(), scaled.get(), 32 * (words - whole_words), MPFR_RNDN);
  Integer whole;
  mpfr_get_z(whole, scaled.get(), MPFR_RNDN);
  return whole.lowest_words(words);
}

void set_length(LongComplex& number, size_t words) {
  for (LongFixed& part : number) {
    if (part.size() > words) part.erase(part.begin(), part.end() - static_cast<ptrdiff_t>(words));
    part.insert(part.begin(), words - part.size(), 0);
  }
}

size_t used_words(const LongFixed& number) {
  size_t used = number.size();
  while (used > 0 && number[used - 1] == 0) --used;
  return used;
}

bool is_negative(const LongFixed& number) {
  const size_t used = used_words(number);
  return used > 0 && number[used - 1] < 0;
}

FloatExp approximate(const LeadingWords& leading, size_t used, size_t words) {
  return {
      rounded_sum(leading[0], leading[1] * 0x1p-32, (leading[2] + leading[3] * 0x1p-32) * 0x1p-64),
      32 * (static_cast<int64_t>(used + whole_words) - static_cast<int64_t>(words) - 1)};
}

FloatExp approximate(const LongFixed& number) {
  const size_t used = used_words(number);
  LeadingWords leading{};
  for (size_t i = 0; i < std::min(used, leading.size()); ++i) leading[i] = number[used - 1 - i];
  return approximate(leading, used, number.size());
}

void add(LongComplex& out, LongFactor a, const LongComplex& addend) {
  for (size_t part = 0; part < 2; ++part) {
    const int64_t sign = a.signs[part];
    int64_t carry = 0;
    for (size_t i = 0; i < out[part].size(); ++i)
      carry = settle_word(out[part][i], sign * (*a.value)[part][i] + addend[part][i] + carry);
  }
}

void multiply_with_gmp(LongComplex& out, LongFactor a, LongFactor b, const LongComplex* addend) {
  const size_t words = out[0].size();
  Integer x, y, re, im;
  x.assign((*a.value)[0], a.signs[0]);
  y.assign((*a.value)[1], a.signs[1]);
  if (a == b) {
    mpz_add(re, x, y);
    mpz_sub(im, x, y);
    mpz_mul(re, re, im);
    mpz_mul(im, x, y);
    mpz_mul_2exp(im, im, 1);
  } else {
    Integer u, v;
    u.assign((*b.value)[0], b.signs[0]);
    v.assign((*b.value)[1], b.signs[1]);
    mpz_mul(re, x, u);
    mpz_submul(re, y, v);
    mpz_mul(im, x, v);
    mpz_addmul(im, y, u);
  }
  out = {re.lowest_words(2 * words - whole_words), im.lowest_words(2 * words - whole_words)};
  set_length(out, words);
  if (addend != nullptr) add(out, {&out}, *addend);
}

bool multiply_if_short(LongComplex& out, LongFactor a, LongFactor b, const LongComplex* addend) {
  constexpr size_t few = 8;
  const size_t words = out[0].size();
  const auto is_short = [&](const LongFixed& part) {
    // Comparing memory with itself a word further on is the fastest search for a word that differs.
    return part[0] == 0 && std::equal(part.begin() + 1, part.end() - few, part.begin());
  };
  if (words <= 2 * few || !std::ranges::all_of(*a.value, is_short) ||
      (a.value != b.value && !std::ranges::all_of(*b.value, is_short))) {
    return false;
  }
  const auto top_of = [](const LongComplex& number) {
    return LongComplex{LongFixed(number[0].end() - 2 * few, number[0].end()),
                       LongFixed(number[1].end() - 2 * few, number[1].end())};
  };
  // Twice as many words hold the whole product, and a carry goes only upward.
  LongComplex product = top_of(*a.value);
  const LongComplex other = top_of(*b.value);
  multiply_with_gmp(product, {&product, a.signs}, {&other, b.signs}, nullptr);
  if (addend != nullptr) add(product, {&product}, top_of(*addend));
  for (size_t part = 0; part < 2; ++part) {
    if (addend != nullptr) out[part] = (*addend)[part];
    if (addend == nullptr) std::ranges::fill(out[part], 0);
    std::ranges::copy(product[part], out[part].end() - 2 * few);
  }
  return true;
}

}  // namespace mscope
