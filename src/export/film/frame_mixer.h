#pragma once

#include <span>
#include <string>
#include <vector>

#include "export/film/resampler.h"

namespace mscope {

/// Makes a video's frames from the two keyframes around each. The result depends on its arguments
/// alone, not on earlier frames or the number of threads.
class FrameMixer {
 public:
  explicit FrameMixer(Size size) : size_(size) {}

  /// The frame that is `height`, from 0 up to 1, doublings of the radius above `inner`. `outer` is
  /// one doubling above `inner`, and is not used at height 0. They are scaled to `canvas`. If that
  /// is larger than the frame, the frame is cut from its middle, turned anticlockwise by `degrees`.
  /// With a scene, the user's shader colours them. The light lasts until the next call.
  std::span<const Light> mix(const Keyframe& outer, const Keyframe& inner, double height,
                             const Shading& shading, Size canvas, double degrees,
                             std::optional<ShaderScene> scene = {});

 private:
  void mix_rows(int begin, int end, double height);
  void cut_out_turned(std::complex<double> step);

  Size size_;
  Size canvas_size_;
  Resampler outer_;
  Resampler inner_;
  std::vector<float> fade_across_;  ///< How far the inner keyframe shows in each column.
  int margin_ = 0;                  ///< The columns on each side where it does not.
  std::vector<Light> canvas_;
  std::vector<Light> turned_;
};

/// Sets `bytes` to the frame's planes of Y, Cb and Cr (4:2:0, BT.709, video range).
void encode_video_frame(std::span<const Light> light, Size size, std::string& bytes);

}  // namespace mscope
