#include "app/ui/scripting/motion_timing.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace mscope {

void RecentValues::add(double value) {
  constexpr size_t most_values = 1 << 15;
  values_.push_back(static_cast<float>(value));
  if (values_.size() > most_values) values_.pop_front();
}

double RecentValues::percentile(double share) const {
  if (values_.empty()) return 0;
  std::vector<float> values(values_.begin(), values_.end());
  const auto rank = static_cast<ptrdiff_t>(std::ceil(share * static_cast<double>(values.size())));
  const auto at = values.begin() + std::max<ptrdiff_t>(rank - 1, 0);
  std::ranges::nth_element(values, at);
  return *at;
}

void MotionTiming::add(const Frame& frame) {
  const auto since = [&](Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(frame.shown - start).count();
  };
  if (!frame.outdated_picture) {
    outdated_since_.reset();
  } else if (!outdated_since_) {
    outdated_since_ = frame.began;
  }
  if (!frame.moving) {
    last_shown_.reset();
    return;
  }
  display_ms.add(since(last_shown_.value_or(frame.began)));
  draw_ms.add(since(frame.began));
  age_ms.add(outdated_since_ ? since(std::max(*outdated_since_, *frame.outdated_picture)) : 0);
  last_shown_ = frame.shown;
}

}  // namespace mscope
