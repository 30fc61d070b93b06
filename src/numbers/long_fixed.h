#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "numbers/decimal.h"
#include "numbers/float_exp.h"

// Fixed-point numbers of thousands of digits. Their arithmetic is defined to the last bit, so GMP,
// the processor's transforms and a device's all give the same words.

namespace mscope {

/// The sum of words[i] 2^(32 (i + 2 - size)), so the last two words are the whole part. Every word
/// has a sign of its own. A number then has just one spelling, its sign is that of its leading
/// word, and a run of zeros or ones in it stops a carry.
using LongFixed = std::vector<int32_t>;

constexpr size_t whole_words = 2;
/// Every length is a multiple of this, so that vector loops have no remainder.
constexpr size_t word_group = 8;

/// The real and the imaginary part.
using LongComplex = std::array<LongFixed, 2>;

/// A number with each part multiplied by 1 or -1.
struct LongFactor {
  const LongComplex* value;
  std::array<int, 2> signs{1, 1};

  bool operator==(const LongFactor&) const = default;
};

LongFixed long_fixed(const Decimal& decimal, size_t words);

/// Drops the lowest words, or adds zeros below.
void set_length(LongComplex& number, size_t words);

/// How many words there are up to the highest that is not 0.
size_t used_words(const LongFixed& number);
bool is_negative(const LongFixed& number);

/// The highest word that is not 0, and those below it.
using LeadingWords = std::array<int32_t, 4>;
FloatExp approximate(const LeadingWords& leading, size_t used, size_t words);
FloatExp approximate(const LongFixed& number);

/// Leaves the word that `total` ends with in `word`, and returns the carry.
inline int64_t settle_word(int32_t& word, int64_t total) {
  word = static_cast<int32_t>(total);
  return (total + (int64_t{1} << 31)) >> 32;
}

// In these, all lengths are equal, `out` may be an operand, and the whole part wraps around.

void add(LongComplex& out, LongFactor a, const LongComplex& addend);

/// Spells the exact product in words, drops those below the factors' last, and adds `addend`,
/// which may be null.
void multiply_with_gmp(LongComplex& out, LongFactor a, LongFactor b, const LongComplex* addend);

/// The same, in linear time, if both factors have only a few leading words, as on the orbit of i.
/// Otherwise it returns false.
bool multiply_if_short(LongComplex& out, LongFactor a, LongFactor b, const LongComplex* addend);

}  // namespace mscope
