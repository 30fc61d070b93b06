#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "colour/colouring.h"

namespace mscope {

/// A finished colouring that suits any view.
struct Look {
  std::string name;
  Colouring colouring;
};

const std::vector<Look>& built_in_looks();
std::vector<std::string> look_names();

/// The name may be in any case. Throws InputError.
const Look& find_look(std::string_view name);

}  // namespace mscope
