#include "export/film/mixer/mixer.h"

#include <algorithm>
#include <cstring>

namespace mscope {

size_t FrameFormat::bytes() const {
  if (!planes) return size.area() * sizeof(kernel::Texel);
  return (size.area() + size.area() / planes->chroma_rows) * (planes->extra_bits > 0 ? 2 : 1);
}

std::vector<Light> light_of(std::string_view frame) {
  std::vector<Light> light(frame.size() / sizeof(kernel::Texel));
  for (size_t i = 0; i < light.size(); ++i) {
    kernel::Texel texel = 0;
    std::memcpy(&texel, &frame[i * sizeof texel], sizeof texel);
    light[i] = kernel::plus_texel({}, texel, 1.F / TEXEL_WHITE);
  }
  return light;
}

size_t channel_bytes(const Traces& traces) {
  size_t bytes = 0;
  for_each_listed_channel([&](bool exists, auto value) { bytes += exists ? sizeof value : 0; },
                          channels_of(traces), pending_pixel);
  return bytes;
}

Rect texels_under(const kernel::Placement& placement, Size frame, Rect part) {
  int left = placement.width;
  int top = placement.height;
  int right = 0;
  int bottom = 0;
  for (const int column : {part.x, part.x + part.width - 1}) {
    for (const int row : {part.y, part.y + part.height - 1}) {
      const float x = kernel::from_middle(column, frame.width);
      const float y = kernel::from_middle(row, frame.height);
      const kernel::Window across =
          kernel::window_at(&placement, kernel::offset_across(&placement, x, y), placement.width);
      const kernel::Window down =
          kernel::window_at(&placement, kernel::offset_down(&placement, x, y), placement.height);
      // A device may round a window's ends the other way, so there is a texel to spare.
      left = std::min(left, std::max(across.first - 1, 0));
      top = std::min(top, std::max(down.first - 1, 0));
      right = std::max(right, std::min(across.last + 2, placement.width));
      bottom = std::max(bottom, std::min(down.last + 2, placement.height));
    }
  }
  return {left, top, right - left, bottom - top};
}

}  // namespace mscope
