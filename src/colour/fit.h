#pragma once

#include <array>

#include "fractal/escape_data.h"

namespace mscope {

/// Where a picture's counts lie, so that a palette spreads well over it at any depth.
/// A count x has the level log2(1 + (x - low) / spread), mirrored below `low`.
struct Fit {
  static constexpr int bins = 32;
  static constexpr int bend_steps = 32;
  static constexpr float first_level = -1;
  static constexpr float bins_per_level = 3;

  double low = 0;
  double spread = 1;
  /// The share of the escaped pixels below the level first_level + i / bins_per_level.
  std::array<float, bins + 1> share_below{};
  /// The least and greatest counts, for the one method of Kalles Fraktaler's that uses them.
  double least = 0;
  double most = 0;
  /// Turns of the palette that are added at each level, from first_level on in the `bend_steps` of
  /// each bin. With them, a moving picture keeps the colours that its counts had before. A view's
  /// own fit has none, and they are never stored.
  std::array<float, bins * bend_steps + 1> bend{};

  /// A count that is typical of the picture.
  double middle() const { return low + spread; }
  double count_at(double level) const;
  /// The share of the escaped pixels that have a lower count.
  double share_under(double count) const;

  bool operator==(const Fit&) const = default;
};

/// From a few thousand samples of a picture. It changes smoothly as the view moves.
Fit fit_to(const EscapeData& samples);

/// A fit between a (t = 0) and b (t = 1). It has no bend.
Fit blend(const Fit& a, const Fit& b, double t);

}  // namespace mscope
