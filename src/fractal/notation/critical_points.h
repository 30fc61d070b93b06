#pragma once

#include <string>

#include "fractal/graph/graph.h"

namespace mscope::typed {

struct CriticalPoints {
  /// The best one to start from. It is exact at any precision, and may depend on c.
  std::optional<Term> start;
  /// Whether one is a fixed point for every c, and so draws orbits to itself as a root does.
  bool has_fixed_point = false;
};

/// Of one step in ordinary notation; see read_expression().
CriticalPoints find_critical_points(Term step);

}  // namespace mscope::typed
