#pragma once

#include <cstddef>
#include <cstdint>

/// The inner loops of a video's frames. They give the same bits on every instruction set.
///
/// A row of light has `lanes` floats for each pixel: the squares of sRGB's red, green and blue
/// bytes, which are near enough to linear for averaging, and one that fills the vector.
namespace mscope::row_loops {

constexpr size_t lanes = 4;

/// The weighted sum of `taps` rows of `count` texels, which are `stride` texels apart.
void sum_down(const uint32_t* texels, size_t stride, const float* weights, int taps, size_t count,
              float* light);

/// Pixel x is the sum of the `taps` columns from first[x] on, with `taps` weights of its own.
void sum_across(const float* columns, const int* first, const float* weights, int taps,
                size_t count, float* light);

/// Moves each pixel of `light` toward `other` by `strength` times its share.
void blend(const float* other, const float* shares, float strength, size_t count, float* light);

/// Two rows of light, one after the other, to Y, Cb and Cr (4:2:0, BT.709, video range).
/// It overwrites `light`.
void to_video(float* light, size_t width, uint8_t* luma, uint8_t* blue, uint8_t* red);

}  // namespace mscope::row_loops
