#pragma once

#include <vector>

#include "fractal/escape_data.h"

namespace mscope {

/// Where the counts of two pictures of one view disagree.
struct CountDifference {
  static constexpr uint32_t by_one_colour = 0xff40c0ff;
  static constexpr uint32_t by_more_colour = 0xff5040ff;

  Size size;
  std::vector<uint32_t> pixels;  ///< Grey where they agree.
  size_t by_one = 0;
  size_t by_more = 0;  ///< Includes pixels that escape in only one of them.
};

/// The two pictures must have the same size.
CountDifference compare_counts(const EscapeData& a, const EscapeData& b);

}  // namespace mscope
