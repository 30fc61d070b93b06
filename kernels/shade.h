// From escape data to colour, written once: this file is both OpenCL C and C++.
// Nothing here branches on a pixel's data, so that compilers for CPUs can vectorise it.
#ifndef MANDELSCOPE_SHADE_H
#define MANDELSCOPE_SHADE_H

#ifdef __OPENCL_VERSION__
#define MS_GLOBAL __global
#define MS_FUNCTION __attribute__((always_inline))
#define MS_SQRT native_sqrt
typedef long i64;
typedef ulong u64;
typedef uint u32;
#else
#include <bit>
#include <cmath>
#include <cstdint>

#include "kernels/channels.h"
#define MS_GLOBAL
#define MS_FUNCTION [[gnu::always_inline]] inline
#define MS_SQRT std::sqrt
namespace mscope::kernel {
using i64 = int64_t;
using u64 = uint64_t;
using u32 = uint32_t;
MS_FUNCTION int as_int(float x) { return std::bit_cast<int>(x); }
MS_FUNCTION float as_float(int x) { return std::bit_cast<float>(x); }
#endif

#define ESCAPE_NORM 65536
// A step of degree 16 can take |z|^2 to 2^256. So for every formula but z^2 + c, the parts of z are
// multiplied by this before they are squared to test for an escape.
#define GENERAL_SIZE_SCALE 0x1p-64f

#define PALETTE_SIZE 1024
#define HISTOGRAM_BINS 32
#define LINEAR_BITS 15       // A sum has 21 bits a channel, so it holds 64 samples.
#define FROM_LINEAR_SHIFT 3  // Fine enough to tell the darkest sRGB values apart.

typedef struct {
  i64 low;  // A count's distance is (count - low + fraction - low_fraction) * inverse_spread.
  i64 limit;
  float low_fraction;
  float inverse_spread;
  // The position in the palette is a weighted sum of the three mappings.
  float smooth_weight;
  float log_weight;
  float histogram_weight;
  float offset;
  float first_level;
  float bins_per_level;
  float edges;
  float lighting;
  float light_x;
  float light_y;
  u32 interior;
  u32 samples;  // When not 0, the mean of this many samples is painted, not Layer::picture.
  u32 pattern;  // When not 0, the test pattern with this seed is painted instead.
  u32 relief;   // Whether edges or lighting need the neighbours.
} ShadeParameters;

typedef struct {
  u32 palette[PALETTE_SIZE];
  float histogram[HISTOGRAM_BINS + 2];
  u32 to_linear[256];
  u32 from_linear[1 << (LINEAR_BITS - FROM_LINEAR_SHIFT)];
} ShadeTables;

MS_FUNCTION float bounded(float x, float low, float high) {
  const float above = x > low ? x : low;
  return above < high ? above : high;
}

// Right to 1e-7 for positive x. The library's log2 does not vectorise.
MS_FUNCTION float quick_log2(float x) {
  const int whole = (as_int(x) - 0x3f3504f3) >> 23;
  const float mantissa = as_float(as_int(x) - whole * (1 << 23));
  const float s = (mantissa - 1.0f) / (mantissa + 1.0f);
  const float t = s * s;
  return (float)whole + s * (2.8853901f + t * (0.9617967f + t * (0.5770780f + t * 0.4342559f)));
}

// The value of the `fractions` channel. Its fractional part smooths the count. Its whole part is
// the pixel's level: the pixel stands for a block of 2^level x 2^level. `size` is |scale z|^2 after
// the escaping step, and `degree` is that step's.
MS_FUNCTION float stored_fraction(i64 count, float size, float scale, int degree, int level) {
  const float log_norm = quick_log2(size) - 2.0f * quick_log2(scale);
  const float fraction = 1.0f + (4.0f - quick_log2(log_norm)) * (1.0f / quick_log2((float)degree));
  return bounded(fraction, 0.0f, count < 0 ? 0.0f : 0.999999f) + (float)level;
}

// a - b as a float. It is converted in two parts, because AVX2 cannot convert 64-bit integers.
MS_FUNCTION float count_difference(i64 a, i64 b) {
  const u64 bits = (u64)(a - b);
  return (float)(int)(bits >> 24) * 16777216.0f + (float)(int)(bits & 0xffffff);
}

MS_FUNCTION u32 with_alpha(u32 colour, i64 count, float stored) {
  return colour | (count == COUNT_PENDING ? 0 : (u32)(255 - 32 * (int)stored) << 24);
}

MS_FUNCTION float share_below(const ShadeParameters* p, MS_GLOBAL const ShadeTables* tables,
                              float level) {
  const float place = bounded((level - p->first_level) * p->bins_per_level, 0.0f, HISTOGRAM_BINS);
  const int bin = (int)place;
  return tables->histogram[bin] +
         (tables->histogram[bin + 1] - tables->histogram[bin]) * (place - (float)bin);
}

// When the histogram has no weight, a vectorised loop saves two gathers by passing a constant false
// for `with_histogram`.
MS_FUNCTION u32 mapped_colour(const ShadeParameters* p, MS_GLOBAL const ShadeTables* tables,
                              i64 count, float stored, bool with_histogram) {
  const float fraction = stored - (float)(int)stored;
  const float distance =
      (count_difference(count, p->low) + (fraction - p->low_fraction)) * p->inverse_spread;
  const float sign = distance < 0.0f ? -1.0f : 1.0f;
  const float level = sign * quick_log2(1.0f + sign * distance);
  const float share = with_histogram ? share_below(p, tables, level) : 0.0f;

  const float position =
      p->offset + p->smooth_weight * distance + p->log_weight * level + p->histogram_weight * share;
  const int index = (int)(bounded(position, -1e6f, 1e6f) * PALETTE_SIZE) & (PALETTE_SIZE - 1);
  const u32 colour = tables->palette[index];
  return (u64)count > (u64)p->limit ? p->interior : colour;
}

MS_FUNCTION u32 flat_colour(const ShadeParameters* p, MS_GLOBAL const ShadeTables* tables,
                            i64 count, float stored) {
  return mapped_colour(p, tables, count, stored, true);
}

// How many steps later a neighbour escapes. A neighbour that never escapes gives a fixed steep
// rise, so that it is drawn as an edge; a pending neighbour gives 0.
MS_FUNCTION float rise_to(const ShadeParameters* p, i64 count, float stored, i64 other_count,
                          float other_stored) {
  const float rise = count_difference(other_count, count) +
                     (other_stored - (float)(int)other_stored) - (stored - (float)(int)stored);
  const float edge = other_count == COUNT_PENDING ? 0.0f : 8.0f;
  // Given `?:` here, GCC moves the neighbour's loads into a branch, which it cannot vectorise.
  const int is_edge = -(int)((u64)other_count > (u64)p->limit);
  return as_float((as_int(edge) & is_edge) | (as_int(rise) & ~is_edge));
}

MS_FUNCTION u32 scaled_channel(u32 colour, int shift, float scale, float add) {
  return (u32)(int)((float)(int)((colour >> shift) & 255) * scale + add + 0.5f) << shift;
}

// The distance to the set, in pixels, is 1 / (ln 2 times the slope of the smooth count), and the
// slope comes from the neighbours' counts. So changing the relief needs only a repaint.
MS_FUNCTION u32 with_relief(const ShadeParameters* p, u32 colour, i64 count, float left,
                            float right, float up, float down) {
  const float slope_squared = 0.5f * (left * left + right * right + up * up + down * down);
  const float nearness = 1.0f - 1.0f / MS_SQRT(MS_SQRT(1.0f + slope_squared));
  const float facing = ((left - right) * p->light_x + (down - up) * p->light_y) /
                       (2.0f * MS_SQRT(slope_squared) + 1e-4f);
  const float light = p->lighting * facing;
  const float highlight = light > 0.0f ? 0.45f * light : 0.0f;
  const float shadow = (light < 0.0f ? 1.0f + 0.7f * light : 1.0f) * (1.0f - p->edges * nearness);
  const float scale = shadow * (1.0f - highlight);
  const float add = shadow * 255.0f * highlight;
  const u32 shaded = scaled_channel(colour, 0, scale, add) | scaled_channel(colour, 8, scale, add) |
                     scaled_channel(colour, 16, scale, add);
  return (u64)count > (u64)p->limit ? colour : shaded;
}

// The colour of one pixel, with relief. A coarse pixel's neighbours are a whole block away.
MS_FUNCTION u32 shade(const ShadeParameters* p, MS_GLOBAL const ShadeTables* tables,
                      MS_GLOBAL const i64* counts, MS_GLOBAL const float* fractions, int x, int y,
                      int width, int height) {
  const int here = y * width + x;
  const i64 count = counts[here];
  const float stored = fractions[here];
  u32 colour = flat_colour(p, tables, count, stored);
  if (p->relief != 0) {
    const int reach = 1 << (int)stored;
    const int left = x >= reach ? here - reach : here;
    const int right = x + reach < width ? here + reach : here;
    const int up = y >= reach ? here - reach * width : here;
    const int down = y + reach < height ? here + reach * width : here;
    const float per_pixel = 1.0f / (float)reach;
    colour = with_relief(p, colour, count,
                         per_pixel * rise_to(p, count, stored, counts[left], fractions[left]),
                         per_pixel * rise_to(p, count, stored, counts[right], fractions[right]),
                         per_pixel * rise_to(p, count, stored, counts[up], fractions[up]),
                         per_pixel * rise_to(p, count, stored, counts[down], fractions[down]));
  }
  return with_alpha(colour, count, stored);
}

MS_FUNCTION u64 to_light(MS_GLOBAL const ShadeTables* tables, u32 colour) {
  return (u64)tables->to_linear[colour & 255] | (u64)tables->to_linear[(colour >> 8) & 255] << 21 |
         (u64)tables->to_linear[(colour >> 16) & 255] << 42;
}

MS_FUNCTION u32 mean_channel(MS_GLOBAL const ShadeTables* tables, u64 sum, float per_sample) {
  return tables->from_linear[(int)((float)(int)(sum & 0x1fffff) * per_sample) >> FROM_LINEAR_SHIFT];
}

MS_FUNCTION u32 mean_colour(const ShadeParameters* p, MS_GLOBAL const ShadeTables* tables,
                            u64 sum) {
  const float per_sample = 1.0f / (float)p->samples;
  return mean_channel(tables, sum, per_sample) | mean_channel(tables, sum >> 21, per_sample) << 8 |
         mean_channel(tables, sum >> 42, per_sample) << 16 | 0xff000000u;
}

// The test pattern. Nearby pixels and channels all differ, so that a route which tiles or flips the
// picture, or swaps its channels, is caught.
MS_FUNCTION u32 pattern_colour(int x, int y, u32 seed) {
  const u32 mixed = ((u32)x * 0x9e3779b1u ^ (u32)y * 0x85ebca77u) + seed * 0xc2b2ae3du;
  return (mixed ^ mixed >> 15) * 0x2c1b3c6du >> 8 | 0xff000000u;
}

#ifndef __OPENCL_VERSION__
}  // namespace mscope::kernel
#endif
#endif
