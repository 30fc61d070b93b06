#pragma once

#include <functional>
#include <optional>

#include "fractal/view.h"

namespace mscope {

/// One point's count by plain iteration in MPFR, or -1 if it does not escape within the limit. It
/// is slow, and shares no iteration code with the engines but a typed formula's graph. `visit` gets
/// each z, rounded.
int64_t exact_count(const View& view, Size size, Point point, int64_t limit,
                    const std::function<void(ComplexExp)>& visit = {});

/// The count of pixel (x, y), or nothing if it changes by more than 1 within a sixteenth of a
/// pixel. Such a count depends on rounding, so engines cannot be expected to match it.
std::optional<int64_t> stable_count(const View& view, Size size, int x, int y, int64_t limit);

/// Within one iteration, or both unescaped.
inline bool counts_agree(int64_t a, int64_t b) {
  return a < 0 || b < 0 ? a < 0 && b < 0 : std::abs(a - b) <= 1;
}

}  // namespace mscope
