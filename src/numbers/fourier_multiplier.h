#pragma once

#include <memory>

#include "base/crew.h"
#include "numbers/long_fixed.h"

namespace mscope {

/// The shortest length of at least `words` that wastes none of its transform.
size_t full_transform_words(size_t words);

/// Multiplies numbers of one length by a Fourier transform in doubles.
class FourierMultiplier {
 public:
  virtual ~FourierMultiplier() = default;

  /// Does what multiply_with_gmp() does. Returns false, and leaves `out` undefined, if it cannot be
  /// sure of every bit. That takes digits with a pattern. `out` must not be an operand.
  virtual bool multiply(LongComplex& out, LongFactor a, LongFactor b,
                        const LongComplex* addend) = 0;
};

/// The most threads that have enough to do in such a product.
int useful_fourier_threads(size_t words);

/// Shares each product among that many of the crew's threads. Null if the processor has no vectors.
std::unique_ptr<FourierMultiplier> make_fourier_multiplier(size_t words, Crew& crew, int threads);

}  // namespace mscope
