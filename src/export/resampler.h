#pragma once

#include <vector>

#include "export/keyframe.h"

namespace mscope {

/// Scales a keyframe about its middle, with a tent filter of one output pixel. The
/// filter has the same width at every scale, so sharpness stays steady through a zoom.
class Resampler {
 public:
  explicit Resampler(Size output);

  /// The keyframe will span `coverage` times the output's width. It must outlive the calls to
  /// row().
  void place(const Keyframe& keyframe, double coverage);

  /// Fills the pixels from `begin` to `end` of a row of light, which must lie within the keyframe.
  /// `columns` is scratch space. May be called from many threads.
  void row(int y, int begin, int end, std::vector<float>& columns, float* light) const;

 private:
  /// For each output pixel along one axis, `taps` weights for the texels from `first` on.
  struct Axis {
    int taps = 0;
    std::vector<int> first;
    std::vector<float> weights;

    void lay_out(int pixels, int texels, double coverage);
    const float* weights_of(size_t pixel) const { return &weights[pixel * taps]; }
  };

  Size output_;
  const Keyframe* keyframe_ = nullptr;
  Axis across_;
  Axis down_;
};

}  // namespace mscope
