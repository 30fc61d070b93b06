// One pixel's way from escape data to light, and from there to bytes. This file is both OpenCL C
// and C++.
#ifndef MANDELSCOPE_PIXEL_H
#define MANDELSCOPE_PIXEL_H

#ifndef __OPENCL_VERSION__
#include "kernels/colour/fractint.h"
#include "kernels/colour/kalles.h"
#include "kernels/colour/traced.h"
namespace mscope::kernel {
#endif

// A coarse pixel's neighbours are a whole block away. At the frame's edge, the opposite neighbour
// stands in for the missing one, with its sign reversed.
MS_FUNCTION Neighbours neighbours_of(int x, int y, int level, int width, int height) {
  const int reach = 1 << level;
  const float weight = 1.0f / (float)reach;
  const int left = x >= reach ? -reach : 0;
  const int right = x + reach < width ? reach : 0;
  const int up = y >= reach ? -reach * width : 0;
  const int down = y + reach < height ? reach * width : 0;
  const Neighbours result = {left != 0 ? left : right,     right != 0 ? right : left,
                             up != 0 ? up : down,          down != 0 ? down : up,
                             left != 0 ? weight : -weight, right != 0 ? weight : -weight,
                             up != 0 ? weight : -weight,   down != 0 ? weight : -weight};
  return result;
}

// `counts` and `fractions` point to the pixel itself.
MS_FUNCTION Rises rises_at(const ShadeParameters* p, MS_GLOBAL const i64* counts,
                           MS_GLOBAL const float* fractions, Neighbours to) {
#define RISE_AT(offset) rise_to(p, counts[0], fractions[0], counts[offset], fractions[offset])
  const float left = RISE_AT(to.left);
  const float up = RISE_AT(to.up);
  const float corner = RISE_AT((i64)to.left + to.up);
  const Rises result = {
      left * to.left_weight, RISE_AT(to.right) * to.right_weight, up * to.up_weight,
      RISE_AT(to.down) * to.down_weight,
      MS_SQRT(corner * corner + (left - up) * (left - up)) * absolute_value(to.left_weight)};
#undef RISE_AT
  return result;
}

// The angle moves a pixel along the palette by this many turns.
MS_FUNCTION float angle_turns(const ShadeParameters* p, float angle, float stored) {
  const bool is_kalles = (p->steps & STEP_KALLES) != 0;
  return p->traced.angle_shift * either(is_kalles, kalles_angle(&p->kalles, angle, stored), angle);
}

// The colour of pixel (x, y) of a frame. It reads only the channels that its steps need.
// src/engine/cpu/paint.cpp takes the same steps, each over a run of pixels.
#define AS_SOURCE(type, name, pending) , MS_GLOBAL const type* name
MS_FUNCTION Colour shade(const ShadeParameters* p,
                         MS_GLOBAL const ShadeTables* tables FOR_EACH_CHANNEL(AS_SOURCE), int x,
                         int y, int width, int height) {
  const int here = y * width + x;
  const i64 count = counts[here];
  const float stored = fractions[here];
  const u32 steps = p->steps;
  Rises rises = {0.0f, 0.0f, 0.0f, 0.0f, 0.0f};
  if (steps & STEPS_WITH_RISES) {
    rises = rises_at(p, counts + here, fractions + here,
                     neighbours_of(x, y, (int)stored, width, height));
  }
  float shift = 0.0f;
  if (steps & STEP_PATTERN) shift += pattern_turns(&p->traced, patterns[here]);
  if (steps & STEP_ANGLE) shift += angle_turns(p, angles[here], stored);

  Colour colour;
  int index = 0;
  if (steps & STEP_FRACTINT) {
    MS_GLOBAL const float* numbers = steps & STEP_NUMBERS ? colour_numbers : 0;
    index = steps & STEP_OUTLINES
                ? outlined_index_at(p, tables, counts, fractions, numbers, here,
                                    neighbours_of(x, y, (int)stored, width, height))
                : index_at(p, tables, counts, fractions, numbers, here);
    colour = fractint_colour(p, tables, index, shift);
  } else if (steps & STEP_KALLES) {
    const float slope =
        steps & STEP_ANALYTIC_SLOPE
            ? kalles_analytic_slope(&p->kalles, distances_x[here], distances_y[here])
            : kalles_slope(&p->kalles, rises);
    colour = kalles_colour(p, tables, kalles_value(p, count, stored, slope), shift,
                           p->kalles.wave_share > 0.0f);
  } else {
    colour = palette_colour(
        p, tables, mapped_position(p, tables, count, stored, p->histogram_weight != 0.0f) + shift);
  }

  if (steps & STEP_PATTERN) colour = with_pattern(&p->traced, colour, patterns[here]);
  if (steps & STEP_TILES) colour = with_tiles(&p->traced, colour, angles[here], stored);
  if (steps & STEP_KALLES_SHADING) colour = with_slopes(&p->kalles, colour, rises);
  if (steps & STEP_NEIGHBOUR_RELIEF) colour = with_neighbour_relief(p, colour, rises);
  if (steps & STEP_ANALYTIC_RELIEF) {
    colour = with_analytic_relief(p, colour, distances_x[here], distances_y[here]);
  }
  colour = or_interior(p, colour, count);
  if (steps & STEP_FRACTINT) colour = or_fractint_inside(p, tables, colour, index, count);
  if (steps & STEP_PERIOD) colour = with_period(p, tables, colour, periods[here]);
  return colour;
}

// sRGB's curve and its inverse, as Chebyshev interpolants that are right to 3e-6.
MS_FUNCTION float srgb_decoded(float v) {
  const float high = 0.905310444f + v * (-0.691233606f + v * (0.311784524f - v * 0.0616119372f));
  const float middle = 0.486915687f + v * (0.854134495f + v * (-0.841327597f + v * high));
  return either(v > 0.04045f, 0.000858165285f + v * (0.0351695827f + v * middle),
                v * (1.0f / 12.92f));
}

MS_FUNCTION float srgb_encoded(float light) {
  const float limited = bounded(light, 0.0f, 1.0f);
  const float q = MS_SQRT(MS_SQRT(limited));
  const float high = -0.82535202f + q * (0.621089925f + q * (-0.294302612f + q * 0.0617482446f));
  return either(limited > 0.0031308f,
                -0.0597383542f + q * (0.141950988f + q * (1.35460467f + q * high)),
                limited * 12.92f);
}

MS_FUNCTION Light to_light(Colour colour) {
  const Light light = {srgb_decoded(colour.r), srgb_decoded(colour.g), srgb_decoded(colour.b)};
  return light;
}

MS_FUNCTION Colour mean_colour(Light sum, float per_sample) {
  const Colour colour = {srgb_encoded(sum.r * per_sample), srgb_encoded(sum.g * per_sample),
                         srgb_encoded(sum.b * per_sample)};
  return colour;
}

// What to add before rounding down, from the R2 low-discrepancy sequence. It keeps clear of 0 and
// 1, so that a colour which 8 bits can hold stays exact.
MS_FUNCTION float dither_at(int x, int y) {
  const u32 bits = (u32)x * 3242174889u + (u32)y * 2447445414u;
  return (float)(int)(bits >> 26) * (1.0f / 64.0f) + 1.0f / 128.0f;
}

// Bytes R, G, B and 0.
MS_FUNCTION u32 to_bytes(Colour colour, int x, int y) {
  const float dither = dither_at(x, y);
  return (u32)((int)(colour.r * 255.0f + dither) | (int)(colour.g * 255.0f + dither) << 8 |
               (int)(colour.b * 255.0f + dither) << 16);
}

MS_FUNCTION u32 with_alpha(u32 bytes, i64 count, float stored) {
  return bytes | (count == COUNT_PENDING ? 0 : (u32)(255 - 32 * (int)stored) << 24);
}

MS_FUNCTION u32 mean_bytes(const ShadeParameters* p, Light sum, int x, int y) {
  return to_bytes(mean_colour(sum, 1.0f / (float)(int)p->samples), x, p->first_row + y) |
         0xff000000u;
}

#ifndef __OPENCL_VERSION__
}  // namespace mscope::kernel
#endif
#endif
