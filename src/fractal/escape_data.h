#pragma once

#include <cstdint>
#include <vector>

#include "base/geometry.h"

namespace mscope {

/// What stands in place of a count for a pixel that has not escaped.
constexpr int64_t count_inside = -1;    ///< Shown to be in the set.
constexpr int64_t count_at_limit = -2;  ///< Ran out of iterations.
constexpr int64_t count_pending = -3;   ///< Not computed yet.

/// A picture before colouring, in rows from the top.
struct EscapeData {
  Size size;
  /// The least n with |z_n| > 256, or one of the negative values above.
  std::vector<int64_t> counts;
  /// From 0 to 1, such that count + fraction is continuous across the picture.
  /// In a picture that is still coarse, k is added for a pixel that stands for 2^k x 2^k.
  std::vector<float> fractions;

  void resize(Size new_size) {
    size = new_size;
    counts.resize(size.area());
    fractions.resize(size.area());
  }
};

}  // namespace mscope
