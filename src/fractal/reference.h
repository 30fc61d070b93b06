#pragma once

#include <complex>
#include <vector>

#include "fractal/skip_tree.h"
#include "fractal/view.h"

namespace mscope {

/// A pixel whose difference from the reference has grown past 2^handoff_exponent is far enough from
/// its neighbours to be finished in plain doubles, at a third of the cost.
constexpr int handoff_exponent = -7;

/// What perturbation needs: the orbits of one point in or near the view, and their skip tree.
struct Reference {
  Decimal re, im;
  /// For each phase, the orbit of 0 that begins with that phase. Pixels rebase to these. For a
  /// Julia set, the orbit of (re, im) is appended. Each step has Formula::values_per_step() values.
  std::vector<std::complex<double>> orbit;
  int64_t steps = 0;  ///< Of all those orbits together.
  SkipTree tree;
  std::vector<int32_t> roots;  ///< For each phase, the node at which its orbit of 0 begins.
  int32_t first_node = 0;      ///< Where pixels begin.
  /// The most that plain iteration after a hand-off magnifies its own rounding. It is large near
  /// cusps, where orbits crawl.
  double rounding_gain = 0;
  bool zero_is_attracted = false;  ///< The orbit of 0 was seen to settle on a cycle.
};

/// `orbits` are those of the view's centre, in the order of Reference::orbit. Steps beyond `goal`
/// are left out. Throws Cancelled.
Reference make_reference(const View& view, const std::vector<Orbit>& orbits, OrbitGoal goal,
                         const std::stop_token& stop);

}  // namespace mscope
