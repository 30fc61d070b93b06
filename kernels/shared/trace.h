// The mathematics of the optional channels, which both engines share. This file is both OpenCL C
// and C++.
#ifndef MANDELSCOPE_TRACE_H
#define MANDELSCOPE_TRACE_H

#ifndef __OPENCL_VERSION__
#include "kernels/shared/maths.h"
namespace mscope::kernel {
#endif

// The values of Pattern, in src/fractal/traces.h.
#define PATTERN_STRIPES 1
#define PATTERN_CROSS 2
#define PATTERN_RING 3

// At each step, a pattern keeps this share of what it had. An average over the whole orbit would
// lose its contrast at depth, where all pixels share nearly all their steps.
#define PATTERN_FADE 0.92f
// Earlier steps have faded to under 1%, so a skip looks only at this many of the reference's.
#define PATTERN_MEMORY 64
// The inverse widths of the traps.
#define LINE_TRAP_SHARPNESS 16.0f
#define POINT_TRAP_SHARPNESS 4.0f

// Two passes by 0 count as the same point of a cycle if their sizes' logarithms are this close.
#define SAME_PASS 0x1p-10f
#define NO_PASS 1e30f

// `faded` is what is left of the earlier steps' pattern, and `recent` that of the steps since.
MS_FUNCTION float joined_pattern(int kind, float faded, float recent) {
  return kind == PATTERN_STRIPES ? faded + recent : (faded > recent ? faded : recent);
}

// The pattern after the orbit has visited x + iy. Stripes are Jussi Härkönen's average of
// sin(stripes arg z), which Chebyshev's recurrence gives without the angle.
MS_FUNCTION float pattern_after(int kind, int stripes, float pattern, float x, float y) {
  const float size = MS_SQRT(x * x + y * y);
  if (size == 0.0f) return PATTERN_FADE * pattern;
  float recent = 0.0f;
  if (kind == PATTERN_STRIPES) {
    const float inverse = 1.0f / size;
    float sine = y * inverse;
    float before = 0.0f;
    for (int k = 1; k < stripes; ++k) {
      const float next = 2.0f * x * inverse * sine - before;
      before = sine;
      sine = next;
    }
    recent = (1.0f - PATTERN_FADE) * sine;
  } else {
    const float to_axes = x * x < y * y ? x : y;
    const float gap = kind == PATTERN_CROSS  ? LINE_TRAP_SHARPNESS * to_axes
                      : kind == PATTERN_RING ? LINE_TRAP_SHARPNESS * (size - 1.0f)
                                             : POINT_TRAP_SHARPNESS * size;
    recent = 1.0f / (1.0f + gap * gap);
  }
  return joined_pattern(kind, PATTERN_FADE * pattern, recent);
}

// An escaped z is (x + iy) 2^exponent, with the larger part between 1 and 2. Its derivatives by the
// pixel's column and row are in the same units.
typedef struct {
  float x, y;
  int exponent;
  float across_x, across_y, down_x, down_y;
} Escape;

// The value of the `patterns` channel. Blending the escaping step in by the count's fraction makes
// it continuous across the bands.
MS_FUNCTION float stored_pattern(int kind, int stripes, float pattern, Escape z, float fraction) {
  const float scale = as_float(((z.exponent < 30 ? z.exponent : 30) + 127) << 23);
  const float last = pattern_after(kind, stripes, pattern, z.x * scale, z.y * scale);
  const float blend = pattern + (last - pattern) * fraction;
  // The sines mostly cancel, so their average is stretched.
  const float stretched = 0.5f + 2.0f * blend / MS_SQRT(1.0f + 16.0f * blend * blend);
  return bounded(kind == PATTERN_STRIPES ? stretched : blend, 0.0f, 1.0f);
}

typedef struct {
  float x, y;
} Distance;

// The distance is ln|z| over the slope of ln|z|. Very near the set the derivatives overflow, and
// the distance is then 0.
MS_FUNCTION Distance stored_distance(Escape z) {
  const float norm = z.x * z.x + z.y * z.y;
  const float log_size = 0.69314718f * ((float)z.exponent + 0.5f * quick_log2(norm));
  const float across = z.x * z.across_x + z.y * z.across_y;
  const float down = z.x * z.down_x + z.y * z.down_y;
  const float steepness = across * across + down * down;
  const bool known = steepness > 1e-30f && steepness < 1e36f;
  const float scale = log_size * norm / steepness;
  const Distance distance = {known ? across * scale : 0.0f, known ? down * scale : 0.0f};
  return distance;
}

#ifndef __OPENCL_VERSION__
}  // namespace mscope::kernel
#endif
#endif
