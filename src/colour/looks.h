#pragma once

#include <string>
#include <vector>

#include "colour/colouring.h"

namespace mscope {

/// A finished colouring that suits any view.
struct Look {
  std::string name;
  Colouring colouring;
};

const std::vector<Look>& built_in_looks();

}  // namespace mscope
