#pragma once

#include <complex>
#include <stop_token>
#include <vector>

#include "fractal/view.h"

namespace mscope {

/// What becomes of one point of a picture.
struct PointOrbit {
  /// The most steps that are followed, whatever the limit.
  static constexpr int64_t max_steps = int64_t{1} << 22;
  static constexpr size_t max_values = 4096;

  int64_t count = -1;  ///< -1 if it was not seen to escape.
  int64_t period = 0;  ///< Of the cycle that attracts it; 0 if none was found.
  std::vector<std::complex<double>> values;  ///< The first iterates, from z_0 on.
  std::complex<double> before_end, end;      ///< The step that ended a typed formula's orbit.
};

/// Iterates the point at full precision. Throws Cancelled.
PointOrbit follow_point(const View& view, Size size, Point point, int64_t limit,
                        const std::stop_token& stop = {});

}  // namespace mscope
