#pragma once

#include <algorithm>
#include <vector>

#include "kernels/film/mix.h"

namespace mscope {

/// A weight from 0 to 1 with 15 bits after the point, once for each of a texel's four numbers.
inline kernel::Texel spread_weight(float weight) {
  return std::min(static_cast<uint64_t>(static_cast<int>(weight * 65536) + 1) / 2,
                  uint64_t{32767}) *
         0x0001000100010001U;
}

/// A keyframe's filter along one axis, worked out for some points: for each, the weights of `taps`
/// texels from `first` on.
struct FilterAxis {
  static constexpr int phases = 256;

  /// For each pixel of a row or a column, over an upright keyframe.
  static FilterAxis by_pixel(const kernel::Placement& placement, int pixels, int texels);
  /// For equal steps from the middle of texel 0 to that of the next, far from any edge.
  static FilterAxis by_phase(const kernel::Placement& placement);

  const kernel::Texel* weights_of(size_t point) const { return &weights[point * taps]; }

  int taps = 0;  ///< A multiple of 4.
  std::vector<int> first;
  std::vector<int> used;               ///< The taps after these have no weight.
  std::vector<kernel::Texel> weights;  ///< As spread_weight() gives them.

 private:
  void add(const kernel::Placement& placement, kernel::Window window);
};

}  // namespace mscope
