// Kalles Fraktaler's colour methods, waves and slopes. This file is both OpenCL C and C++.
#ifndef MANDELSCOPE_KALLES_H
#define MANDELSCOPE_KALLES_H

#ifndef __OPENCL_VERSION__
#include "kernels/colour/shade.h"
namespace mscope::kernel {
#endif

// What the colour method makes of a pixel.
typedef struct {
  float value;
  bool from_low;  // The value is the count itself, less ShadeParameters::low.
} KallesValue;

// Every choice is computed and one is kept, so that the loop around this vectorises.
MS_FUNCTION float kalles_slope(const KallesParameters* k, Rises to) {
  const float across = to.right - to.left;
  const float along = to.down - to.up;
  const float central = MS_SQRT(across * across + along * along);
  const float summed = absolute_value(to.left) + absolute_value(to.right) + absolute_value(to.up) +
                       absolute_value(to.down);
  // Analytic distance is about 1 / (ln 2 times the slope), and `central` is twice the slope.
  const float other = central * (k->differences == 7 ? 0.34657359f : 1.41421356f);
  return k->slope_scale * either(k->differences == 0, 1.414f * summed,
                                 either(k->differences == 3, 2.0f * to.diagonal, other));
}

MS_FUNCTION float kalles_analytic_slope(const KallesParameters* k, float x, float y) {
  return k->slope_scale / MS_SQRT(x * x + y * y + 1e-30f);
}

// That program takes the angle at its own escape radius. Each further step toward that multiplies
// the angle by the degree.
MS_FUNCTION float kalles_angle(const KallesParameters* k, float angle, float stored) {
  const float steps = (float)(rounded_down(without_level(stored) + k->count_shift) + 1);
  return without_level(angle * quick_exp2(bounded(steps * k->log_degree, 0.0f, 20.0f)));
}

MS_FUNCTION KallesValue kalles_value(const ShadeParameters* p, i64 count, float stored,
                                     float slope) {
  const KallesParameters* k = &p->kalles;
  const int method = k->method;
  const float part = without_level(stored) + k->count_shift;
  const float above_low =
      count_difference(count, p->low) + either(k->flat != 0, (float)rounded_down(part), part);
  const bool by_slope = (u32)(method - 5) < 4;
  const float x = bounded(either(by_slope, slope, k->low_count + above_low), 1e-20f, 1e30f);
  const float root = MS_SQRT(x);
  const float logarithm = quick_ln(x + (method == 7 || method == 9 ? 1.0f : 0.0f));
  float value = either(method == 5, x, root);
  value = either(method == 2, quick_exp2(logarithm * 0.48089835f), value);
  value = either((method == 3) | (method == 7), logarithm, value);
  value = either(method == 9, quick_ln(1.0f + absolute_value(logarithm)), value);
  value = either(method == 10, quick_atan(x), value);
  value = either(method == 11, MS_SQRT(root), value);
  value = either(by_slope & (value > 1024.0f), 1024.0f, value);
  const bool from_low = (method == 0) | (method == 4) | ((method == 6) & (value > k->divisor));
  const KallesValue result = {either(from_low, above_low, value), from_low};
  return result;
}

MS_FUNCTION float cycle_phase(Cycle cycle, KallesValue of) {
  return cycle.rate * of.value + either(of.from_low, cycle.at_low, cycle.offset);
}

MS_FUNCTION float hue_channel(Colour hsv, float hue_offset) {
  const float hue = hsv.r + hue_offset;
  const float ramp = absolute_value((hue - (float)(int)hue) * 6.0f - 3.0f) - 1.0f;
  return hsv.b * (1.0f - hsv.g * (1.0f - bounded(ramp, 0.0f, 1.0f)));
}

MS_FUNCTION Colour kalles_colour(const ShadeParameters* p, MS_GLOBAL const ShadeTables* tables,
                                 KallesValue value, float shift, bool with_waves) {
  const Colour colour = palette_colour(p, tables, cycle_phase(p->kalles.cycle, value) + shift);
  if (!with_waves) return colour;
  Colour hsv = p->kalles.wave_base;
  for (int i = 0; i < p->kalles.waves; ++i) {
    const Wave wave = tables->waves[i];
    const float height = 0.5f + 0.5f * sine_of_turns(cycle_phase(wave.cycle, value));
    hsv.r += height * wave.weights.r;
    hsv.g += height * wave.weights.g;
    hsv.b += height * wave.weights.b;
  }
  const Colour waves = {hue_channel(hsv, 0.0f), hue_channel(hsv, 2.0f / 3.0f),
                        hue_channel(hsv, 1.0f / 3.0f)};
  return mixed_colour(colour, waves, p->kalles.wave_share);
}

MS_FUNCTION Colour with_slopes(const KallesParameters* k, Colour colour, Rises to) {
  const float slope = (to.left * k->slope_x + to.up * k->slope_y) * k->slope_scale;
  const float level = slope > 0.0f ? 0.0f : 1.0f;
  const Colour toward = {level, level, level};
  return mixed_colour(colour, toward,
                      0.63661977f * quick_atan(absolute_value(slope)) * k->slope_ratio);
}

#ifndef __OPENCL_VERSION__
}  // namespace mscope::kernel
#endif
#endif
