#pragma once

#include <string>
#include <vector>

#include "fractal/view.h"

namespace mscope {

struct BenchScene {
  std::string name;
  View view;
};

/// home, seahorse-1e4, and the deep scenes from 1e14 to 1e1086.
const std::vector<BenchScene>& standard_scenes();

/// Throws InputError, listing the names.
const BenchScene& find_scene(const std::string& name);

/// One shallow and one deep scene: enough for a verdict.
std::vector<BenchScene> default_scenes();

}  // namespace mscope
