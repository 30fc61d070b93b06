#pragma once

#include <string>

#include "base/geometry.h"

namespace mscope {

/// The start of a NumPy file, version 1.0, of 64-bit counts. The rows follow it as they lie in
/// memory.
std::string npy_header(Size size);

}  // namespace mscope
