// Colouring by the optional channels: distance, angle, pattern and period. Each step needs only the
// pixel's own values, so a sample may lie anywhere. This file is both OpenCL C and C++.
#ifndef MANDELSCOPE_TRACED_H
#define MANDELSCOPE_TRACED_H

#ifndef __OPENCL_VERSION__
#include "kernels/colour/shade.h"
namespace mscope::kernel {
#endif

// From black at -1, through the colour itself at 0, to white at 1.
MS_FUNCTION Colour toned(Colour colour, float tone) {
  const float add = bounded(tone, 0.0f, 1.0f);
  const float scale = 1.0f - add + bounded(tone, -1.0f, 0.0f);
  const Colour result = {colour.r * scale + add, colour.g * scale + add, colour.b * scale + add};
  return result;
}

MS_FUNCTION float pattern_turns(const TracedParameters* t, float pattern) {
  return t->pattern_shift * (pattern - t->pattern_middle);
}

// Shadows are deepened, because a highlight of the same size looks stronger.
MS_FUNCTION Colour with_pattern(const TracedParameters* t, Colour colour, float pattern) {
  const float tone = t->pattern_contrast * (pattern - t->pattern_middle);
  return toned(colour, either(tone < 0.0f, 1.8f * tone, tone));
}

// A tile's sides are where the count is whole, and where the escaped z has the angle 0.
MS_FUNCTION Colour with_tiles(const TracedParameters* t, Colour colour, float angle, float stored) {
  const float fraction = without_level(stored);
  const float dome = 16.0f * angle * (1.0f - angle) * fraction * (1.0f - fraction);
  return toned(colour, t->tiles * (MS_SQRT(MS_SQRT(absolute_value(dome))) - 1.0f));
}

// Multiplies a dark level by 1 + gain, and a light one by less, so that nothing clips. Mixing in
// white instead would lay a grey fog over dark colours.
MS_FUNCTION float brightened(float level, float gain) {
  return level * (1.0f + gain) / (1.0f + gain * level);
}

// Lights a surface that slopes away from the set at 45 degrees. It levels out beyond RELIEF_REACH,
// which hides the saddles where the slope has no direction. It is level within RELIEF_GRAIN too,
// since lights and shadows too fine to see would only average to grey. Both are in 1080ths of the
// picture's height.
#define RELIEF_REACH 60.0f
#define RELIEF_GRAIN 0.3f
MS_FUNCTION Colour with_analytic_relief(const ShadeParameters* p, Colour colour, float distance_x,
                                        float distance_y) {
  const float x = bounded(distance_x * p->traced.pixel_size, -1e6f, 1e6f);
  const float y = bounded(distance_y * p->traced.pixel_size, -1e6f, 1e6f);
  const float squared = x * x + y * y;
  const float run = (squared + RELIEF_GRAIN * RELIEF_GRAIN) *
                    (1.0f + squared * (1.0f / (RELIEF_REACH * RELIEF_REACH)));
  const float inverse_length = 1.0f / MS_SQRT(run + squared);
  const float facing = (x * p->light_x - y * p->light_y) * inverse_length;
  const float upright = MS_SQRT(run) * inverse_length;

  // Lambert's law, for a light 45 degrees above the picture. A level surface keeps its colour.
  const float light = p->lighting * (facing + upright - 1.0f);
  // Blinn's highlight, with the exponent 32.
  float shine = 0.6f * facing + 0.8f * upright;
  shine *= shine;
  shine *= shine;
  shine *= shine;
  shine *= shine;
  shine *= shine * p->traced.gloss;
  const float gain = 2.2f * bounded(light, 0.0f, 1.0f) + 3.0f * shine;
  const Colour lit = {brightened(colour.r, gain), brightened(colour.g, gain),
                      brightened(colour.b, gain)};
  const float tone = either(light < 0.0f, 0.85f, 0.2f) * light + 0.25f * shine;
  const float edge = p->edges / (1.0f + squared * p->traced.edge_sharpness);
  return mixed_colour(toned(lit, tone), p->edge_colour, edge);
}

// Periods step round the palette by the golden ratio, so that close ones get distant colours.
MS_FUNCTION Colour with_period(const ShadeParameters* p, MS_GLOBAL const ShadeTables* tables,
                               Colour colour, float period) {
  const u32 turn = (u32)(int)bounded(period, 0.0f, 2e9f) * 2654435769u;
  const Colour tint = palette_colour(p, tables, p->offset + (float)(int)(turn >> 8) * 0x1p-24f);
  return mixed_colour(colour, tint, either(period > 0.0f, p->traced.period_tint, 0.0f));
}

#ifndef __OPENCL_VERSION__
}  // namespace mscope::kernel
#endif
#endif
