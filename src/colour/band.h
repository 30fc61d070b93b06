#pragma once

#include <span>

#include "colour/shading.h"

namespace mscope {

template <class T>
using ChannelSpan = std::span<const T>;

/// Whole rows of the picture, valid until the sink returns. What was not wanted is empty. The count
/// is -1 for every pixel that did not escape.
struct Band : Channels<ChannelSpan> {
  int first_row = 0;
  int rows = 0;
  std::span<const uint32_t> pixels;  ///< Bytes R, G, B, 255.
  std::span<const Light> light;      ///< In place of `pixels`, when the goal wants light.
};

}  // namespace mscope
