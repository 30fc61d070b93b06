#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "colour/shading.h"

namespace mscope {

/// The inner loops of a video's frames. They give the same bits on every instruction set.
///
/// A pixel's light is loaded as four floats, so one more pixel must follow any that are read.
struct RowLoops {
  /// The palette's light at equal steps round it, and then the interior's. Looking it up spares
  /// the blending and decoding of entries, which every frame would repeat for every texel.
  std::vector<Light> (*tabulate_light)(const Shading& shading);

  /// Colours a part of a compact keyframe's row from that table. It overwrites a float beyond
  /// `light`.
  void (*look_up_light)(const Shading& shading, const Light* table, int64_t least_count,
                        const float* rises, size_t count, Light* light);

  /// Pixel x is the sum of that pixel in each of `taps` rows, with a weight for each row.
  void (*sum_down)(const Light* const* rows, const float* weights, int taps, size_t count,
                   Light* sums);

  /// Pixel x is the sum of the `taps` columns from first[x] on, with `taps` weights of its own.
  void (*sum_across)(const Light* columns, const int* first, const float* weights, int taps,
                     size_t count, Light* light);

  /// Moves each pixel of `light` toward `other` by `strength` times its share.
  void (*blend)(const Light* other, const float* shares, float strength, size_t count,
                Light* light);

  /// Pixel i is taken from the point start + i step of a canvas `stride` pixels wide, with a
  /// Catmull-Rom filter. Each point must be two pixels clear of the canvas's edge.
  void (*sample_line)(const Light* canvas, size_t stride, std::complex<double> start,
                      std::complex<double> step, size_t count, Light* light);

  /// Rows y and y + 1, one after the other, to dithered Y, Cb and Cr (4:2:0, BT.709, video range).
  void (*to_video)(const Light* light, int y, int width, uint8_t* luma, uint8_t* blue,
                   uint8_t* red);
};

/// For the best instruction set that this processor has.
const RowLoops& row_loops();

}  // namespace mscope
