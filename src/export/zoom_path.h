#pragma once

#include <array>

#include "fractal/view.h"

namespace mscope {

/// How far out each frame of a zoom video is. Height 0 is the target, and each step of 1 doubles
/// the radius. A frame is mixed from the keyframes at the whole heights above and below it.
///
/// The whole set is shown with no stretch, and the target's stretch grows over the first doublings.
/// Mixing can only magnify, so each frame of that part is a keyframe of its own.
class ZoomPath {
 public:
  ZoomPath(const View& target, Size size, int frames, int fps);

  int frames() const { return frames_; }
  int keyframes() const { return static_cast<int>(top_) + 2; }

  /// The height falls at a steady rate, apart from a gentle start and stop. It is exactly 0 at the
  /// last frame.
  double height(int frame) const;

  /// The heights of a frame's outer and inner keyframes, which are equal when it is its own.
  std::array<double, 2> keyframe_heights(int frame) const;
  /// How many keyframes the frames need in all.
  int keyframes_to_render() const;

  View keyframe_view(double height) const;

 private:
  View target_;
  int frames_;
  double ramp_;  ///< The share of the time spent speeding up, and again slowing down.
  double top_;
  double stretched_below_;  ///< The whole height under which the stretch is the target's.
};

}  // namespace mscope
