#pragma once

#include <string>
#include <vector>

#include "fractal/view.h"

namespace mscope {

/// Exact counts are stored for a picture of this size, at every 120th pixel across and down.
constexpr Size exact_counts_size{960, 540};
constexpr int exact_counts_step = 120;

struct ExactCount {
  int x = 0;
  int y = 0;
  int64_t count = 0;  ///< -1 when the pixel does not escape.
};

struct BenchScene {
  std::string name;
  View view;
  std::vector<ExactCount> exact_counts;  ///< Only the standard scenes have these.
};

/// home, seahorse-1e4, and the deep scenes from 1e14 to 1e1086.
const std::vector<BenchScene>& standard_scenes();

/// A standard scene, any other place of the gallery, or a location file. Throws InputError, listing
/// the names.
BenchScene find_scene(const std::string& name);

/// One shallow and one deep scene, which is enough for a verdict.
std::vector<BenchScene> default_scenes();

}  // namespace mscope
