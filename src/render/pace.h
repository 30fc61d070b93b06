#pragma once

#include "base/geometry.h"

namespace mscope {

/// The side of the largest block that one computed pixel stands for.
constexpr int coarsest_block = 64;

/// Learns how fast a device draws the view, and sizes the window's work to suit. Times are in
/// milliseconds. A stride of n computes one pixel of each n x n block.
class Pace {
 public:
  explicit Pace(bool on_gpu = false) : on_gpu_(on_gpu) {}

  /// A new view has arrived, `octaves` deeper than the last.
  void note_view(double now, double octaves);
  /// Computing `samples` took `taken`. They covered `share` of the frame.
  void note_work(double samples, double share, double taken);
  /// The work was cancelled after `taken`, so it needs longer than that.
  void note_cancelled_work(double samples, double taken);
  void note_publishing(double now, double painting_time);

  /// The largest stride that still saves time.
  int useful_stride(size_t area) const;
  /// The smallest stride at which a view's first picture comes in good time.
  int affordable_stride(size_t area, bool moving) const;
  /// The side of the square cells in which a picture is refined.
  int cell_side(int stride) const;
  bool is_publishing_due(double now) const;
  double painting_time() const { return painting_time_; }

 private:
  bool on_gpu_;
  double time_per_sample_ = 0;
  double moving_budget_ = 0;
  double last_view_at_ = 0;
  double published_at_ = 0;
  double painting_time_ = 0;
};

}  // namespace mscope
