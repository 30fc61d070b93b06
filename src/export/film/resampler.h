#pragma once

#include <vector>

#include "export/film/keyframe.h"
#include "present/shader/shader_painter.h"

namespace mscope {

/// Colours a keyframe and scales it about its middle, with a tent filter of one output pixel. The
/// filter has the same width at every scale, so sharpness stays steady through a zoom.
class Resampler {
 public:
  /// One thread's memory. Neighbouring output rows read the same rows of the keyframe, which it
  /// keeps. `next_row` must be reset after place().
  struct Scratch {
    std::vector<Light> rows;
    std::vector<const Light*> taps;
    std::vector<Light> columns;
    int next_row = 0;
  };

  /// The keyframe will span `coverage` times the output's width. It must outlive the calls to
  /// row(). `shading` is for the output's pixels.
  void place(const Keyframe& keyframe, const Shading& shading, Size output, double coverage);
  /// After place(), has the user's shader colour what is in sight. The scene's step is from the
  /// output to the picture, whose middles are the same.
  void run_shader(ShaderScene scene);

  /// Fills the pixels from `begin` to `end` of a row of light, which must lie within the keyframe.
  /// With one Scratch, they must stay the same and `y` must rise.
  void row(int y, int begin, int end, Scratch& scratch, Light* light) const;

 private:
  /// For each output pixel along one axis, `taps` weights for the texels from `first` on.
  struct Axis {
    int taps = 0;
    std::vector<int> first;
    std::vector<float> weights;

    void lay_out(int pixels, int texels, double coverage);
    const float* weights_of(size_t pixel) const { return &weights[pixel * taps]; }
  };

  void colour_row(int row, int left, int right, Light* light) const;

  const Keyframe* keyframe_ = nullptr;
  Shading shading_;
  double texel_size_ = 1;      ///< In pixels of the output.
  std::vector<Light> table_;   ///< For a compact keyframe.
  std::vector<Light> shaded_;  ///< Empty without a shader.
  Axis across_;
  Axis down_;
};

}  // namespace mscope
