#pragma once

#include <array>
#include <span>
#include <vector>

#include "colour/shading.h"
#include "export/keyframe.h"

namespace mscope {

/// The squares of sRGB's red, green and blue, which are near enough to linear light for averaging.
/// A fourth lane makes it one vector register.
struct alignas(16) Light {
  std::array<float, 4> lanes{};

  void add(const Light& other, float weight) {
    for (size_t i = 0; i < lanes.size(); ++i) lanes[i] += other.lanes[i] * weight;
  }
};

/// Colours a keyframe and scales it about its middle, with a tent filter of one output pixel. The
/// filter has the same width at every scale, so sharpness stays steady through a zoom.
class Resampler {
 public:
  static constexpr size_t colour_blocks = 32;

  explicit Resampler(Size output);

  /// The keyframe will span `coverage` times the output's width. It must outlive the calls below.
  void place(const Keyframe& keyframe, double coverage);

  /// Call for every block before row(). Different blocks may be done at once.
  void colour(size_t block, const Shading& shading);

  /// Fills the pixels from `begin` to `end` of an output row, which must lie within the keyframe.
  /// `columns` is scratch space. May be called from many threads.
  void row(int y, int begin, int end, std::vector<Light>& columns, Light* out) const;

 private:
  /// For each output pixel along one axis, `taps` weights for the texels from `first` on.
  struct Axis {
    int taps = 0;
    std::vector<int> first;
    std::vector<float> weights;

    void lay_out(int pixels, int texels, double coverage);
  };

  template <bool relief>
  void sum_columns(int y, int begin, int end, Light* columns) const;

  Size output_;
  const Keyframe* keyframe_ = nullptr;
  Axis across_;
  Axis down_;
  std::vector<Light> colours_;  ///< By level. With relief they are not yet squared.
};

}  // namespace mscope
