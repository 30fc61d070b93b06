#include "fractal/analysis/count_difference.h"

#include <cstdlib>

namespace mscope {

CountDifference compare_counts(const EscapeData& a, const EscapeData& b) {
  CountDifference difference{a.size, std::vector<uint32_t>(a.counts.size())};
  for (size_t i = 0; i < a.counts.size(); ++i) {
    const int64_t first = a.counts[i];
    const int64_t second = b.counts[i];
    uint32_t& pixel = difference.pixels[i];
    if (first < 0 && second < 0) {
      pixel = 0xff080808;
    } else if (first == second) {
      // Faint bands keep the picture recognisable.
      pixel = first % 2 == 0 ? 0xff302c28 : 0xff3a3632;
    } else if (first >= 0 && second >= 0 && std::abs(first - second) == 1) {
      pixel = CountDifference::by_one_colour;
      ++difference.by_one;
    } else {
      pixel = CountDifference::by_more_colour;
      ++difference.by_more;
    }
  }
  return difference;
}

}  // namespace mscope
