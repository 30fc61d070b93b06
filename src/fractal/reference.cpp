#include "fractal/reference.h"

namespace mscope {

namespace {

/// An error made k steps later counts as that error, over the derivative across those steps, made
/// now. A pixel that has been handed off passes 0 no closer than its own difference.
double rounding_gain(const std::vector<std::complex<double>>& orbit) {
  const double closest = power_of_two(2 * int64_t{handoff_exponent});
  double gain = 0;
  double worst = 0;
  for (size_t i = orbit.size(); i-- > 0;) {
    const double norm = orbit[i].real() * orbit[i].real() + orbit[i].imag() * orbit[i].imag();
    gain = (1 + gain) * (0.5 / std::sqrt(std::max(norm, closest)));
    worst = std::max(worst, gain);
  }
  return worst;
}

}  // namespace

Reference make_reference(const Decimal& re, const Decimal& im, const std::vector<Orbit>& orbits,
                         const std::stop_token& stop) {
  Reference reference{re, im};
  for (const Orbit& orbit : orbits) {
    reference.first_node = static_cast<int32_t>(reference.nodes.size());
    append_skip_tree(orbit, static_cast<int32_t>(reference.orbit.size()), reference.nodes, stop);
    reference.orbit.insert(reference.orbit.end(), orbit.values().begin(), orbit.values().end());
    reference.rounding_gain = std::max(reference.rounding_gain, rounding_gain(orbit.values()));
  }
  return reference;
}

}  // namespace mscope
