#pragma once

#include "fractal/view.h"

namespace mscope {

/// The orbit of 0 under a Julia set's formula, computed in doubles. For z^d + c, Fatou showed that
/// every attracting or parabolic cycle attracts this orbit. So it tells whether the set has an
/// interior to look for, and whether pixels will pass slowly through a narrow gap, where rounding
/// changes their counts.
struct CriticalOrbit {
  static constexpr int64_t max_steps = int64_t{1} << 20;

  enum class Fate {
    escapes,    ///< If zero_finds_every_cycle(), the set has no interior.
    attracted,  ///< There is an attracting cycle, so a pixel whose orbit repeats is inside.
    undecided,
  };

  Fate fate = Fate::undecided;
  /// When attracted, differences shrink by exp(-contraction) a step. It is at most 1.
  double contraction = 0;
  /// About how many times a rounding error in c, or in a step, is magnified in a pixel's count.
  double rounding_gain = 0;

  /// Whether it spends hundreds of steps or more in one place, as it does in a narrow gap.
  bool lingers() const { return rounding_gain > 0x1p20; }
};

/// `pixel` is a pixel's width. For rounding_gain, a closer pass by 0 counts as being that far away,
/// because the orbits of actual pixels come no closer.
CriticalOrbit follow_critical_orbit(const Formula& formula, const Julia& julia, int64_t limit,
                                    double pixel);

/// Whether the formula is z^d + c. Folds and hybrids can have cycles that do not attract 0.
bool zero_finds_every_cycle(const Formula& formula);

}  // namespace mscope
