#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/geometry.h"

namespace mscope {

/// Rows from the top; each pixel is the bytes R, G, B, A.
struct Image {
  Size size;
  std::vector<uint32_t> pixels;
};

/// For icons and the like: up to 100 million pixels. Throws InputError.
Image decode_png(std::string_view bytes, std::string_view source);

}  // namespace mscope
