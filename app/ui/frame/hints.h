#pragma once

#include <set>
#include <string>

#include "base/geometry.h"

namespace mscope {

/// Draws those of a first start's three hints that are `left`: "move", "explore" and "palette".
/// Each lies on the picture and points at what it is about, which must have been drawn already.
void draw_hints(const std::set<std::string>& left, Rect picture, const std::string& palette_key);

}  // namespace mscope
