#include "colour/estimated_counts.h"

#include <cmath>

#include "kernels/shared/channels.h"

namespace mscope {

void estimate_counts_where_needed(const View& view, FractintColouring& colouring) {
  constexpr int deep_exponent = -28;
  Numbering rest = colouring;
  rest.bailout = 0;
  const bool is_deep = view.radius.approximate().exponent <= deep_exponent;
  if (colouring.bailout <= 1 || rest.needs_orbit() || view.formula.is_typed() ||
      (!is_deep && colouring.bailout < ESCAPE_NORM)) {
    return;
  }
  colouring.count_shift += std::log(std::log(colouring.bailout) / std::log(ESCAPE_NORM)) /
                           std::log(view.formula.highest_degree());
  colouring.smooth = true;
  colouring.bailout = 0;
}

}  // namespace mscope
