#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "numbers/float_exp.h"

namespace mscope {

class Orbit;

/// Near a minibrot of z^2 + c, one whole period is a polynomial in u = scale z:
///
///     u -> C + w (1 + k1 w + k2 w^2 + ...),   where w = u^2 and C = centre + gain dc.
///
/// A pixel iterates this directly until it leaves the minibrot's neighbourhood. Without the k
/// terms, that is the "approximation transformation" of Zhuoran's program Imagina.
struct ReturnMap {
  /// The map is applied while the parts of w add up to no more than this.
  static constexpr int escape_size = 8;

  int64_t period = 0;
  ComplexExp scale, gain;
  std::complex<double> centre;
  std::array<std::complex<double>, 4> bends;  ///< k1, k2, ...
  double bend_bound = 0;                      ///< No k_j is larger than its j-th power.
  FloatExp dc_gain;                           ///< The relative error for each unit of dc.
  double distance = 0;  ///< Roughly how far `centre` is outside the map's own Mandelbrot set.
  double cycle_tolerance = 0;  ///< A u that comes back to within this is taken to be inside.

  bool is_bent() const { return bends.front() != 0.0; }
};

/// A map for each minibrot that the first `steps` of an orbit of 0 stay close to.
std::vector<ReturnMap> find_return_maps(const Orbit& orbit, int64_t steps);

/// The map of the longest period that is right for pixels `pixel` apart and within `farthest` of
/// the reference, in numbers of that many `bits`. Its bends are zero if they are too small to
/// matter.
std::optional<ReturnMap> choose_return_map(std::span<const ReturnMap> maps, FloatExp pixel,
                                           FloatExp farthest, int bits);

}  // namespace mscope
