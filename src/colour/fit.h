#pragma once

#include <array>

#include "fractal/escape_data.h"

namespace mscope {

/// Where a picture's counts lie, so that a palette spreads well over it at any depth.
/// A count x has the level log2(1 + (x - low) / spread), mirrored below `low`.
struct Fit {
  static constexpr int bins = 32;
  static constexpr float first_level = -1;
  static constexpr float bins_per_level = 3;

  double low = 0;
  double spread = 1;
  /// The share of the escaped pixels below the level first_level + i / bins_per_level.
  std::array<float, bins + 1> share_below{};
  /// The least and greatest counts, for the one method of Kalles Fraktaler's that uses them.
  double least = 0;
  double most = 0;

  bool operator==(const Fit&) const = default;
};

/// From a few thousand samples of a picture. It changes smoothly as the view moves.
Fit fit_to(const EscapeData& samples);

/// A fit between a (t = 0) and b (t = 1).
Fit blend(const Fit& a, const Fit& b, double t);

}  // namespace mscope
