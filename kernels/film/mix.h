// How a film's frame is made from keyframes. This file is both OpenCL C and C++.
#ifndef MANDELSCOPE_MIX_H
#define MANDELSCOPE_MIX_H

#ifndef __OPENCL_VERSION__
#include "kernels/colour/pixel.h"
namespace mscope::kernel {
#endif

// A coloured sample of a keyframe: red, green and blue as linear light, in 16 bits each from the
// lowest up. White leaves room below 2^15, so that a processor can filter with signed integers.
typedef u64 Texel;
#define TEXEL_WHITE 32704

MS_FUNCTION u64 texel_level(float light) {
  return (u64)(u32)(int)(bounded(light, 0.0f, 1.0f) * TEXEL_WHITE + 0.5f);
}

MS_FUNCTION Texel to_texel(Light light) {
  return texel_level(light.r) | texel_level(light.g) << 16 | texel_level(light.b) << 32;
}

// The weight includes any division by TEXEL_WHITE.
MS_FUNCTION Light plus_texel(Light sum, Texel texel, float weight) {
  const u32 low = (u32)texel;
  const Light result = {sum.r + weight * (float)(int)(low & 0xffff),
                        sum.g + weight * (float)(int)(low >> 16),
                        sum.b + weight * (float)(int)(u32)(texel >> 32)};
  return result;
}

MS_FUNCTION Light plus_light(Light sum, Light light, float weight) {
  const Light result = {sum.r + weight * light.r, sum.g + weight * light.g,
                        sum.b + weight * light.b};
  return result;
}

// Where a keyframe lies in a frame. Their middles are the same. Lengths are in texels.
typedef struct {
  int width, height;
  // The step for one pixel to the right. That for one pixel down is (-step_y, step_x).
  float step_x, step_y;
  // The filter is a tent, which falls to 0 this far from its middle. That is one pixel at every
  // scale, so that sharpness stays steady through a zoom.
  float reach;
} Placement;

typedef struct {
  Placement outer, inner;
  // The inner keyframe has finer detail and covers the frame's middle. It has this share there, and
  // falls to none at its edge, over 1 / `edge_steepness` of its half width.
  float inner_share, edge_steepness;
  float weight;  // This exposure's share of the frame.
  int first;     // Whether it is the frame's first exposure.
} MixParameters;

// From the middle of a row or column of `pixels` to that of one of them.
MS_FUNCTION float from_middle(int pixel, int pixels) {
  return (float)pixel + 0.5f - 0.5f * (float)pixels;
}

// The filter's window along one axis, for a point that is `offset` from the keyframe's middle.
typedef struct {
  float centre;
  int first, last;
} Window;

MS_FUNCTION Window window_at(const Placement* placement, float offset, int texels) {
  const float end = (float)(texels - 1);
  const float centre = bounded(offset + 0.5f * end, 0.0f, end);
  const Window window = {centre, (int)bounded(centre - placement->reach + 1.0f, 0.0f, end),
                         (int)bounded(centre + placement->reach, 0.0f, end)};
  return window;
}

// A window's weights are divided by their sum.
MS_FUNCTION float tap_weight(const Placement* placement, Window window, int texel) {
  const float weight = placement->reach - absolute_value((float)texel - window.centre);
  return weight > 0.0f ? weight : 0.0f;
}

MS_FUNCTION float offset_across(const Placement* placement, float x, float y) {
  return x * placement->step_x - y * placement->step_y;
}

MS_FUNCTION float offset_down(const Placement* placement, float x, float y) {
  return x * placement->step_y + y * placement->step_x;
}

// The keyframe's light at the point (x, y), in pixels from the frame's middle. Its texel (u, v) is
// texels[origin + v * stride + u].
MS_FUNCTION Light filtered_light(const Placement* placement, MS_GLOBAL const Texel* texels,
                                 int origin, int stride, float x, float y) {
  const Window across = window_at(placement, offset_across(placement, x, y), placement->width);
  const Window down = window_at(placement, offset_down(placement, x, y), placement->height);
  const Light none = {0.0f, 0.0f, 0.0f};
  Light sum = none;
  float total = 0.0f;
  for (int v = down.first; v <= down.last; ++v) {
    const float row_weight = tap_weight(placement, down, v);
    for (int u = across.first; u <= across.last; ++u) {
      const float weight = row_weight * tap_weight(placement, across, u);
      sum = plus_texel(sum, texels[origin + v * stride + u], weight);
      total += weight;
    }
  }
  return plus_light(none, sum, 1.0f / (total * TEXEL_WHITE));
}

// How far the inner keyframe shows, along one of its axes.
MS_FUNCTION float edge_fade(const MixParameters* p, float offset, int texels) {
  return bounded((1.0f - absolute_value(offset) * 2.0f / (float)texels) * p->edge_steepness, 0.0f,
                 1.0f);
}

MS_FUNCTION float inner_share_at(const MixParameters* p, float x, float y) {
  return p->inner_share * edge_fade(p, offset_across(&p->inner, x, y), p->inner.width) *
         edge_fade(p, offset_down(&p->inner, x, y), p->inner.height);
}

#ifndef __OPENCL_VERSION__
}  // namespace mscope::kernel
#endif
#endif
