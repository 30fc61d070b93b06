#pragma once

#include <span>
#include <vector>

#include "engine/cpu/paint.h"
#include "export/film/mixer/filter_axis.h"
#include "kernels/film/video.h"

namespace mscope {

/// Some of a keyframe's texels.
struct TexelRows {
  const kernel::Texel* texels = nullptr;
  int origin = 0;  ///< The index that texel (0, 0) would have.
  int stride = 0;

  const kernel::Texel* at(int x, int y) const { return texels + (origin + y * stride + x); }
};

/// The native mixer's inner loops, over kernels/film. They give the same bits on every instruction
/// set. Weights are as spread_weight() gives them.
struct TexelLoops {
  using Texel = kernel::Texel;

  /// The palette at equal steps round it, and then the interior. Looking a texel up there spares
  /// blending and decoding the entries. It is empty for colours that take further steps.
  std::vector<Texel> (*tabulate)(const Shading& shading);

  /// Colours `count` texels of row y, from x on, with the table that tabulate() gave.
  void (*paint)(const Shading& shading, std::span<const Texel> table, const cpu::FrameView& frame,
                int y, int x, int count, Texel* texels);

  /// Each sum is that of a column of `taps` texels, which are `stride` apart.
  void (*sum_down)(const Texel* top, size_t stride, const Texel* weights, int taps, size_t count,
                   Texel* sums);

  /// Pixel x is the sum of the columns from first[x] on, with `taps` weights of its own. That
  /// number is a multiple of 4.
  void (*sum_across)(const Texel* columns, const int* first, const Texel* weights, int taps,
                     size_t count, Texel* pixels);

  /// Both sums at once, for a part of a frame that is turned against its keyframe.
  void (*filter_turned)(const kernel::Placement& placement, const FilterAxis& phases,
                        TexelRows rows, Size frame, Rect part, Texel* pixels);

  /// Moves each pixel toward `other` by `strength` times its share.
  void (*blend)(const Texel* other, const Texel* shares, Texel strength, size_t count,
                Texel* pixels);

  /// Adds the pixels to the sums, or with `first` starts those. The pixels become the sums.
  void (*accumulate)(float weight, bool first, size_t count, Texel* pixels, Light* sums);

  /// Puts a tile, whose corner and sides are even, into the planes of a frame.
  void (*to_planes)(const kernel::VideoParameters& video, const Texel* pixels, Rect tile,
                    Size frame, void* planes);
};

/// For the best instruction set that this processor has.
const TexelLoops& texel_loops();

}  // namespace mscope
