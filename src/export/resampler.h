#pragma once

#include <array>
#include <vector>

#include "export/keyframe.h"

namespace mscope {

/// The squares of sRGB's red, green and blue, which are near enough to linear light for averaging.
/// A fourth lane makes it one vector register.
struct alignas(16) Light {
  std::array<float, 4> lanes{};

  static Light at(const float* values) { return {{values[0], values[1], values[2], values[3]}}; }

  void add(const Light& other, float weight) {
    for (size_t i = 0; i < lanes.size(); ++i) lanes[i] += other.lanes[i] * weight;
  }
};

/// Scales a keyframe about its middle, with a tent filter of one output pixel. The
/// filter has the same width at every scale, so sharpness stays steady through a zoom.
class Resampler {
 public:
  explicit Resampler(Size output);

  /// The keyframe will span `coverage` times the output's width. It must outlive the calls to
  /// row().
  void place(const Keyframe& keyframe, double coverage);

  /// Fills the pixels from `begin` to `end` of an output row, which must lie within the keyframe.
  /// `columns` is scratch space. May be called from many threads.
  void row(int y, int begin, int end, std::vector<float>& columns, Light* out) const;

 private:
  /// For each output pixel along one axis, `taps` weights for the texels from `first` on.
  struct Axis {
    int taps = 0;
    std::vector<int> first;
    std::vector<float> weights;

    void lay_out(int pixels, int texels, double coverage);
  };

  void sum_columns(int y, size_t begin, size_t end, float* columns) const;

  Size output_;
  const Keyframe* keyframe_ = nullptr;
  Axis across_;
  Axis down_;
};

}  // namespace mscope
