#pragma once

#include <memory>
#include <span>

#include "base/raw_bytes.h"
#include "fractal/formula/formula.h"
#include "numbers/decimal.h"
#include "numbers/float_exp.h"

namespace mscope {

class OrbitDevice;

struct OrbitStart {
  Decimal z_re, z_im;
  Decimal c_re, c_im;
  int64_t fraction_bits = 0;
  Formula formula;
  int phase = 0;                        ///< Of the first step.
  int threads = 1;                      ///< The most that may work on the orbit.
  std::shared_ptr<OrbitDevice> device;  ///< May be null.
};

/// Iterates a formula in fixed point, with no allocation or rounding. The parts of the start must
/// be below 2^30, and every value within a step below 2^62.
class FixedPointIterator {
 public:
  virtual ~FixedPointIterator() = default;

  /// Makes a step and returns the new z. `inner` receives the values that the step's
  /// Phase::value_degrees lists after the first. The step keeps at least `bits` after the point,
  /// which may be fewer than the start's.
  virtual PartsExp step(std::span<PartsExp> inner, int64_t bits) = 0;

  /// A new iterator of the same type and start that loads what this one saved goes on exactly as
  /// this one does.
  virtual void save(ByteWriter& write) = 0;
  virtual void load(ByteReader& read) = 0;

  /// Where the steps are being made, if that varies.
  virtual std::string remark() const { return {}; }
};

/// Uses GMP's low-level mpn functions.
std::unique_ptr<FixedPointIterator> make_gmp_iterator(const OrbitStart& start);

/// From here on, transforms are the fastest way to multiply. It is the same for every processor, so
/// that they all compute the same long orbit.
constexpr int64_t least_long_bits = 12'288;

/// Multiplies by transforms, on threads or on the start's device. Its results are the same to the
/// last bit wherever they are computed.
std::unique_ptr<FixedPointIterator> make_long_iterator(const OrbitStart& start);

/// The next three iterators have fewer bits before the point. They need c, and every value within a
/// step, to be smaller than this.
constexpr double narrow_iterator_limit = 256;

/// Keeps numbers of a few words in the processor's registers, and never drops bits. Null if they
/// are longer, or the compiler lacks 128-bit integers.
std::unique_ptr<FixedPointIterator> make_short_iterator(const OrbitStart& start);

/// Uses AVX-512's 52-bit multipliers, and computes only the upper half of each product. Null if the
/// processor lacks IFMA, or the numbers are too long for it.
std::unique_ptr<FixedPointIterator> make_ifma_iterator(const OrbitStart& start);

/// The same with digits in doubles. Null if the processor's vectors lack fused multiply-adds, or
/// the numbers are too long.
std::unique_ptr<FixedPointIterator> make_doubles_iterator(const OrbitStart& start);

/// Makes the steps of `exact` on a thread of their own, with all their bits. A short step takes no
/// longer than recording it, so that halves the time of a long orbit. `escape_norms` has, for each
/// phase, the |z|^2 above which that phase's step is not wanted.
std::unique_ptr<FixedPointIterator> run_ahead(std::unique_ptr<FixedPointIterator> exact,
                                              const OrbitStart& start,
                                              std::vector<double> escape_norms);

/// The fastest iterator for an orbit whose c, and whose values within a step, stay below `size`.
/// Without `escape_norms`, it makes no step before that is asked for.
std::unique_ptr<FixedPointIterator> make_iterator(const OrbitStart& start, double size,
                                                  const std::vector<double>& escape_norms = {});

}  // namespace mscope
