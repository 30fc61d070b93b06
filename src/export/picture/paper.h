#pragma once

#include <array>
#include <cmath>

#include "base/geometry.h"

namespace mscope {

constexpr int usual_dpi = 300;

struct Paper {
  const char* name;
  double long_mm;
  double short_mm;

  /// In landscape.
  Size pixels(int dpi) const {
    const auto count = [&](double mm) { return static_cast<int>(std::lround(mm / 25.4 * dpi)); };
    return {count(long_mm), count(short_mm)};
  }
};

inline constexpr std::array papers{Paper{"A5", 210, 148},         Paper{"A4", 297, 210},
                                   Paper{"A3", 420, 297},         Paper{"A2", 594, 420},
                                   Paper{"A1", 841, 594},         Paper{"A0", 1189, 841},
                                   Paper{"Letter", 279.4, 215.9}, Paper{"Tabloid", 431.8, 279.4},
                                   Paper{"24x18", 609.6, 457.2},  Paper{"36x24", 914.4, 609.6}};

}  // namespace mscope
