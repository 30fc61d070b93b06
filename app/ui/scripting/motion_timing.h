#pragma once

#include <deque>
#include <optional>

#include "base/progress.h"

namespace mscope {

/// The latest values of a measurement.
class RecentValues {
 public:
  void add(double value);
  /// The least value that `share` of them do not exceed; 0 when there is none.
  double percentile(double share) const;
  size_t size() const { return values_.size(); }

 private:
  std::deque<float> values_;
};

/// Measures how smooth movement is. Frames in which the view stands still are left out.
class MotionTiming {
 public:
  struct Frame {
    Clock::time_point began;
    Clock::time_point shown;  ///< When the swap had finished.
    bool moving = false;
    /// When the picture on the screen was requested. Absent when it is of the current view.
    std::optional<Clock::time_point> outdated_picture;
  };

  void add(const Frame& frame);

  /// The time between displayed frames. A movement's first frame counts from its own start.
  RecentValues display_ms;
  RecentValues draw_ms;
  /// At each frame, the time since the picture on the screen last matched the view.
  RecentValues age_ms;

 private:
  std::optional<Clock::time_point> last_shown_;
  std::optional<Clock::time_point> outdated_since_;
};

}  // namespace mscope
