#include "export/film/mixer/filter_axis.h"

namespace mscope {

void FilterAxis::add(const kernel::Placement& placement, kernel::Window window) {
  taps = 4 * static_cast<int>(std::ceil(placement.reach / 2));
  const int count = std::min(window.last + 1 - window.first, taps);
  first.push_back(window.first);
  used.push_back(count);
  float sum = 0;
  for (int tap = 0; tap < count; ++tap) sum += tap_weight(&placement, window, window.first + tap);
  for (int tap = 0; tap < taps; ++tap)
    weights.push_back(
        tap < count ? spread_weight(tap_weight(&placement, window, window.first + tap) / sum) : 0);
}

FilterAxis FilterAxis::by_pixel(const kernel::Placement& placement, int pixels, int texels) {
  FilterAxis axis;
  for (int pixel = 0; pixel < pixels; ++pixel)
    axis.add(placement,
             window_at(&placement, kernel::from_middle(pixel, pixels) * placement.step_x, texels));
  return axis;
}

FilterAxis FilterAxis::by_phase(const kernel::Placement& placement) {
  constexpr int middle = 256;
  FilterAxis axis;
  for (int phase = 0; phase < phases; ++phase) {
    axis.add(placement,
             window_at(&placement, (static_cast<float>(phase) + 0.5F) / phases, 2 * middle + 1));
    axis.first.back() -= middle;
  }
  return axis;
}

}  // namespace mscope
