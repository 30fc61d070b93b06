#pragma once

#include <random>

#include "numbers/long_fixed.h"

namespace mscope {

inline LongComplex random_long(size_t words, unsigned seed) {
  std::mt19937 random(seed);
  LongComplex number{LongFixed(words), LongFixed(words)};
  for (LongFixed& part : number) std::ranges::generate(part, std::ref(random));
  return number;
}

inline LongComplex filled_long(size_t words, int32_t re, int32_t im) {
  return {LongFixed(words, re), LongFixed(words, im)};
}

/// z and c for one step of z^2 + c.
struct HardSquare {
  const char* name;
  LongComplex z, c;
};

/// The largest sums, and carries that cross the whole of a number.
inline std::vector<HardSquare> hard_squares(size_t words) {
  const LongComplex zero = filled_long(words, 0, 0), any = random_long(words, 1);
  std::vector<HardSquare> squares{
      {"random", any, random_long(words, 2)},
      {"zero", zero, zero},
      {"the largest words", filled_long(words, INT32_MAX, INT32_MAX), any},
      {"the smallest words", filled_long(words, INT32_MIN, INT32_MIN), any},
      {"the largest halves", filled_long(words, 0x7fff7fff, -0x7fff8000), zero},
      {"all ones", filled_long(words, -1, 1), filled_long(words, -1, -1)}};

  // With this c, the sum's words are all the same until a carry comes from the last.
  LongComplex square = zero;
  multiply_with_gmp(square, {&any}, {&any}, nullptr);
  for (const int32_t word : {INT32_MAX, INT32_MIN, 0, -1}) {
    for (const int carry : {0, 1, -1}) {
      LongComplex c = filled_long(words, word, word), last = zero;
      last[0][0] = carry;
      last[1][0] = -carry;
      add(c, {&square, {-1, -1}}, c);
      add(c, {&last}, c);
      squares.push_back({"a carry across the result", any, c});
    }
  }

  // The imaginary part is 2xy, and y is the last place. So x spells the words that are dropped, and
  // the last of them decides how the result is rounded.
  for (const int32_t word : {INT32_MAX, INT32_MIN}) {
    for (const int32_t nudge : {0, -1, 1}) {
      LongComplex twice = filled_long(words, word, 0), z = zero, last = zero;
      twice[0][0] = word / 2 * 2;
      // Halving passes each odd word's half down to the word below.
      int64_t carry = 0;
      for (size_t i = 0; i < words; ++i) {
        const int64_t from_above = i + 1 < words ? twice[0][i + 1] & 1 : 0;
        carry = settle_word(z[0][i], (twice[0][i] >> 1) + (from_above << 31) + carry);
      }
      last[0][0] = nudge;
      last[1][0] = 1;
      add(z, {&z}, last);
      squares.push_back({"a carry across the dropped words", z, zero});
    }
  }
  return squares;
}

}  // namespace mscope
