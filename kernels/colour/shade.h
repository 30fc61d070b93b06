// From escape data to colour, written once: this file is both OpenCL C and C++. kalles.h and
// fractint.h add those programs' methods, traced.h uses the optional channels, and pixel.h puts the
// parts together. Nothing here branches on a pixel's data, so that compilers for CPUs can vectorise
// it.
#ifndef MANDELSCOPE_SHADE_H
#define MANDELSCOPE_SHADE_H

#ifndef __OPENCL_VERSION__
#include "kernels/shared/channels.h"
namespace mscope::kernel {
#endif

#define PALETTE_SIZE 1024
#define HISTOGRAM_BINS 1024
// A palette entry has 10 bits a channel. White is 4 x 255, so that 8-bit colours are held exactly.
#define PALETTE_WHITE 1020
#define MAX_WAVES 32
#define MAX_RANGES 64

// Encoded as sRGB, from 0 to 1. Palettes are defined in this form.
typedef struct {
  float r, g, b;
} Colour;

// Linear light, with sRGB's primaries. Every average is taken in this form.
typedef struct Light {
  float r, g, b;
} Light;

// Turns a value into a phase, in turns: rate * value + offset. Counts can be too large for a float,
// so they are measured from ShadeParameters::low, and the phase there is `at_low`.
typedef struct {
  float rate;
  float offset;
  float at_low;
} Cycle;

typedef struct {
  Cycle cycle;
  Colour weights;  // This wave's shares of the hue, the saturation and the value.
} Wave;

typedef struct {
  int method;  // ColorMethod.
  int differences;
  int flat;
  int waves;
  float count_shift;  // From our smooth count to Kalles Fraktaler's.
  float low_count;    // ShadeParameters::low as a float.
  float divisor;
  Cycle cycle;
  Colour wave_base;  // The hue, saturation and value that constant waves add.
  float wave_share;  // The rest of the colour is the palette's.
  float slope_x;
  float slope_y;
  float slope_ratio;
  float slope_scale;  // The picture's width in pixels, over 640.
  float log_degree;   // To base 2.
} KallesParameters;

// The numbers from `first` on get this colour, or stripes of it and the next.
typedef struct NumberRange {
  int first;
  int colour;
  int stripe;  // How many numbers wide a stripe is, or 0.
} NumberRange;

#define CURVE_LOGARITHM 1
#define CURVE_ROOT 2

typedef struct FractintParameters {
  float count_shift;
  float smooth;  // 1 to add the count's fraction to the shift, or 0.
  // When there is a curve, the colour is 1 + scale * curve(number - low), and at most
  // number - low + lead.
  int curve;
  int low;
  float scale;
  int lead;
  int last_of_first_colour;  // Measured from `low`.
  int colour_of_zero;
  int most;  // Higher numbers share its colour.
  int colour_of_most;
  int ranges;
  int fill_colour;
  float turns_per_colour;
  int padding;
} FractintParameters;

typedef struct {
  float pixel_size;      // In 1080ths of the picture's height.
  float edge_sharpness;  // The inverse square of the edges' width, in the same unit.
  float gloss;
  float pattern_middle;  // The value that changes nothing.
  float pattern_shift;
  float pattern_contrast;
  float angle_shift;
  float tiles;
  float period_tint;
} TracedParameters;

// The steps that a colouring can have, as bits of ShadeParameters::steps.
#define STEP_NEIGHBOUR_RELIEF 1
#define STEP_ANALYTIC_RELIEF 2
#define STEP_KALLES 4
#define STEP_NEIGHBOUR_SLOPE 8
#define STEP_ANALYTIC_SLOPE 16
#define STEP_KALLES_SHADING 32
#define STEP_PATTERN 64
#define STEP_ANGLE 128
#define STEP_TILES 256
#define STEP_PERIOD 512
#define STEP_FRACTINT 1024
#define STEP_NUMBERS 2048
#define STEP_OUTLINES 4096
#define STEPS_OF_FRACTINT (STEP_FRACTINT | STEP_NUMBERS | STEP_OUTLINES)
#define STEPS_WITH_RISES (STEP_NEIGHBOUR_RELIEF | STEP_NEIGHBOUR_SLOPE | STEP_KALLES_SHADING)
#define STEPS_WITH_NEIGHBOURS (STEPS_WITH_RISES | STEP_OUTLINES)

typedef struct {
  i64 low;  // A count's distance is (count - low + fraction - low_fraction) * inverse_spread.
  i64 limit;
  i64 undecided;  // COUNT_AT_LIMIT if such pixels must not pass for the inside, and otherwise 0.
  float low_fraction;
  float inverse_spread;
  // The position in the palette is a weighted sum of the three mappings.
  float smooth_weight;
  float log_weight;
  float histogram_weight;
  float offset;
  float first_level;
  float bins_per_level;
  float blend;  // 1 to interpolate between the palette's entries, or 0.
  float edges;
  float edge_scale;   // The width of an edge, in pixels.
  float inside_rise;  // Stands for the rise to a neighbour that never escapes.
  float lighting;
  float light_x;
  float light_y;
  Colour edge_colour;
  Colour interior;
  KallesParameters kalles;
  FractintParameters fractint;
  TracedParameters traced;
  int first_row;  // The frame's place in the picture, so that dither runs on across bands.
  u32 samples;    // When not 0, the mean of this many samples is painted, not Layer::picture.
  u32 pattern;    // When not 0, the test pattern with this seed is painted instead.
  u32 steps;      // What there is to do, beyond mapping the count and looking up its colour.
  u32 padding;    // Rusticl refuses an argument whose struct ends in unnamed padding.
} ShadeParameters;

typedef struct {
  u64 palette[PALETTE_SIZE];  // Each holds an entry and the next, so that one load fetches both.
  float histogram[HISTOGRAM_BINS + 2];
  Wave waves[MAX_WAVES];
  NumberRange ranges[MAX_RANGES];
} ShadeTables;

// The index offsets from a pixel to its neighbours, and what their rises are multiplied by.
typedef struct {
  int left, right, up, down;
  float left_weight, right_weight, up_weight, down_weight;
} Neighbours;

// How many steps later each neighbour escapes, for each pixel of distance.
typedef struct {
  float left, right, up, down;
  float diagonal;  // The length of the pair of differences across a 2 x 2 block.
} Rises;

// a - b as a float. It is converted in two parts, because AVX2 cannot convert 64-bit integers.
MS_FUNCTION float count_difference(i64 a, i64 b) {
  const u64 bits = (u64)(a - b);
  return (float)(int)(bits >> 24) * 16777216.0f + (float)(int)(bits & 0xffffff);
}

MS_FUNCTION float without_level(float stored) { return stored - (float)(int)stored; }

MS_FUNCTION Colour mixed_colour(Colour a, Colour b, float share) {
  const Colour result = {a.r + (b.r - a.r) * share, a.g + (b.g - a.g) * share,
                         a.b + (b.b - a.b) * share};
  return result;
}

MS_FUNCTION Colour palette_entry(u32 bits) {
  const Colour entry = {(float)(int)(bits & 1023), (float)(int)(bits >> 10 & 1023),
                        (float)(int)(bits >> 20)};
  return entry;
}

// From turns of the palette to its entries.
MS_FUNCTION float palette_place(float position) {
  return bounded(position, -1e6f, 1e6f) * PALETTE_SIZE;
}

// GCC vectorises a 64-bit load only when its index has 64 bits too.
MS_FUNCTION u64 entries_around(MS_GLOBAL const ShadeTables* tables, float place) {
  return tables->palette[(i64)rounded_down(place) & (PALETTE_SIZE - 1)];
}

MS_FUNCTION Colour between_entries(const ShadeParameters* p, u64 pair, float place) {
  const Colour sum = mixed_colour(palette_entry((u32)pair), palette_entry((u32)(pair >> 32)),
                                  (place - (float)rounded_down(place)) * p->blend);
  const float scale = 1.0f / PALETTE_WHITE;
  const Colour result = {sum.r * scale, sum.g * scale, sum.b * scale};
  return result;
}

MS_FUNCTION Colour palette_colour(const ShadeParameters* p, MS_GLOBAL const ShadeTables* tables,
                                  float position) {
  const float place = palette_place(position);
  return between_entries(p, entries_around(tables, place), place);
}

MS_FUNCTION float histogram_place(const ShadeParameters* p, float level) {
  return bounded((level - p->first_level) * p->bins_per_level, 0.0f, HISTOGRAM_BINS);
}

MS_FUNCTION float share_below(const ShadeParameters* p, MS_GLOBAL const ShadeTables* tables,
                              float level) {
  const float place = histogram_place(p, level);
  const int bin = (int)place;
  return tables->histogram[bin] +
         (tables->histogram[bin + 1] - tables->histogram[bin]) * (place - (float)bin);
}

MS_FUNCTION float level_at(float distance) {
  const float sign = distance < 0.0f ? -1.0f : 1.0f;
  return sign * quick_log2(1.0f + sign * distance);
}

// When the histogram has no weight, a vectorised loop saves two gathers by passing a constant false
// for `with_histogram`.
MS_FUNCTION float position_at(const ShadeParameters* p, MS_GLOBAL const ShadeTables* tables,
                              float distance, float level, bool with_histogram) {
  const float share = with_histogram ? share_below(p, tables, level) : 0.0f;
  return p->offset + p->smooth_weight * distance + p->log_weight * level +
         p->histogram_weight * share;
}

MS_FUNCTION float distance_of(const ShadeParameters* p, i64 count, float stored) {
  return (count_difference(count, p->low) + (without_level(stored) - p->low_fraction)) *
         p->inverse_spread;
}

MS_FUNCTION float mapped_position(const ShadeParameters* p, MS_GLOBAL const ShadeTables* tables,
                                  i64 count, float stored, bool with_histogram) {
  const float distance = distance_of(p, count, stored);
  return position_at(p, tables, distance, level_at(distance), with_histogram);
}

MS_FUNCTION bool is_interior(const ShadeParameters* p, i64 count) {
  return (u64)count > (u64)p->limit;
}

#define UNDECIDED_GREY 0.5f

MS_FUNCTION Colour or_interior(const ShadeParameters* p, Colour colour, i64 count) {
  const bool inside = is_interior(p, count);
  const bool grey = count == p->undecided;
  const Colour result = {either(inside, either(grey, UNDECIDED_GREY, p->interior.r), colour.r),
                         either(inside, either(grey, UNDECIDED_GREY, p->interior.g), colour.g),
                         either(inside, either(grey, UNDECIDED_GREY, p->interior.b), colour.b)};
  return result;
}

// How many steps later a neighbour escapes. A neighbour that never escapes gives a fixed steep
// rise, so that it is drawn as an edge; a pending neighbour gives 0.
MS_FUNCTION float rise_to(const ShadeParameters* p, i64 count, float stored, i64 other_count,
                          float other_stored) {
  const float rise =
      count_difference(other_count, count) + without_level(other_stored) - without_level(stored);
  return either(is_interior(p, other_count),
                either(other_count == COUNT_PENDING, 0.0f, p->inside_rise), rise);
}

// The distance to the set, in pixels, is 1 / (ln 2 times the slope of the smooth count), and the
// slope comes from the neighbours' counts. So this relief needs no channel of its own.
MS_FUNCTION Colour with_neighbour_relief(const ShadeParameters* p, Colour colour, Rises to) {
  const float slope_squared =
      0.5f * (to.left * to.left + to.right * to.right + to.up * to.up + to.down * to.down);
  const float nearness =
      1.0f - 1.0f / MS_SQRT(MS_SQRT(1.0f + slope_squared * (p->edge_scale * p->edge_scale)));
  const float facing = ((to.left - to.right) * p->light_x + (to.down - to.up) * p->light_y) /
                       (2.0f * MS_SQRT(slope_squared) + 1e-4f / p->edge_scale);
  const float light = p->lighting * facing;
  const float highlight = light > 0.0f ? 0.45f * light : 0.0f;
  const float shadow = (light < 0.0f ? 1.0f + 0.7f * light : 1.0f) * (1.0f - p->edges * nearness);
  const float scale = shadow * (1.0f - highlight);
  const float add = shadow * highlight;
  const float edge = p->edges * nearness;
  const Colour result = {colour.r * scale + add + edge * p->edge_colour.r,
                         colour.g * scale + add + edge * p->edge_colour.g,
                         colour.b * scale + add + edge * p->edge_colour.b};
  return result;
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
