// From a frame's colours to the planes of Y, Cb and Cr that encoders take, in video range and
// dithered. This file is both OpenCL C and C++.
#ifndef MANDELSCOPE_VIDEO_H
#define MANDELSCOPE_VIDEO_H

#ifndef __OPENCL_VERSION__
#include "kernels/colour/pixel.h"
namespace mscope::kernel {
#endif

typedef struct {
  float red_share, blue_share;  // Of the luma.
  int extra_bits;               // Beyond 8. With any, a sample takes two bytes.
  int chroma_rows;              // A sample of chroma covers this many rows, and two columns.
} VideoParameters;

MS_FUNCTION float grey_of(const VideoParameters* p, Colour colour) {
  return colour.g + p->red_share * (colour.r - colour.g) + p->blue_share * (colour.b - colour.g);
}

MS_FUNCTION int video_sample(const VideoParameters* p, float level, int x, int y) {
  return (int)(level * (float)(1 << p->extra_bits) + dither_at(x, y));
}

MS_FUNCTION int luma_sample(const VideoParameters* p, Colour colour, int x, int y) {
  return video_sample(p, 16.0f + 219.0f * grey_of(p, colour), x, y);
}

// For these two, the colour is the mean of those that the sample covers.
MS_FUNCTION int blue_sample(const VideoParameters* p, Colour colour, int x, int y) {
  const float scale = 112.0f / (1.0f - p->blue_share);
  return video_sample(p, 128.0f + scale * (colour.b - grey_of(p, colour)), x, y);
}

MS_FUNCTION int red_sample(const VideoParameters* p, Colour colour, int x, int y) {
  const float scale = 112.0f / (1.0f - p->red_share);
  return video_sample(p, 128.0f + scale * (colour.r - grey_of(p, colour)), x, y);
}

// Where a row of Cb starts, in samples. That of Cr is chroma_area() further on.
MS_FUNCTION int chroma_start(int row, int width, int height) {
  return width * height + row * (width / 2);
}

MS_FUNCTION int chroma_area(const VideoParameters* p, int width, int height) {
  return width / 2 * (height / p->chroma_rows);
}

#ifndef __OPENCL_VERSION__
}  // namespace mscope::kernel
#endif
#endif
