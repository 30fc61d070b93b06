// Fractint's colours: a pixel's number chooses one of 256. This file is both OpenCL C and C++.
#ifndef MANDELSCOPE_FRACTINT_H
#define MANDELSCOPE_FRACTINT_H

#ifndef __OPENCL_VERSION__
#include "kernels/colour/shade.h"
namespace mscope::kernel {
#endif

// An index is from 0 to 255, or this.
#define INDEX_OF_INTERIOR (-1)

// Colour 0 is used only once, and the others repeat.
MS_FUNCTION int colour_of_number(const FractintParameters* f, MS_GLOBAL const NumberRange* ranges,
                                 int number) {
  int colour = number;
  if (f->curve != 0) {
    const int above = number - f->low;
    const float x = bounded((float)above, 1.5f, 3e9f);  // Only `lead` limits the second colour.
    const int curved = (int)(f->scale * (f->curve == CURVE_ROOT ? MS_SQRT(x) : quick_ln(x))) + 1;
    // Where the curve is steep, it would skip colours. Each number then takes the next.
    const int gradual = curved - f->lead < above ? curved : above + f->lead;
    colour = number == 0 ? f->colour_of_zero : above <= f->last_of_first_colour ? 1 : gradual;
  }
  for (int i = 0; i < f->ranges; ++i) {
    const NumberRange range = ranges[i];
    if (number < range.first) break;
    colour = range.colour + (range.stripe > 0 ? (number - range.first) / range.stripe & 1 : 0);
  }
  return colour < 256 ? colour : (colour - 1) % 255 + 1;
}

// `value` is that of the channel `colour_numbers`, and `count` is Fractint's. A count may pass
// `most`, so that the colours go on when the limit is raised.
MS_FUNCTION int fractint_index(const FractintParameters* f, MS_GLOBAL const NumberRange* ranges,
                               float value, int count) {
  const int number = (int)bounded(value, -1e3f, 2e9f);
  const int mapped = colour_of_number(f, ranges, number < 0 ? count : number);
  const int given = number == NUMBER_OF_INTERIOR ? INDEX_OF_INTERIOR : NUMBER_OF_COLOUR_0 - number;
  const int numbered = number >= f->most ? f->colour_of_most : mapped;
  return number >= 0 || number == NUMBER_OF_COUNT ? numbered : given;
}

// `numbers` is null when the count is enough.
MS_FUNCTION int index_at(const ShadeParameters* p, MS_GLOBAL const ShadeTables* tables,
                         MS_GLOBAL const i64* counts, MS_GLOBAL const float* fractions,
                         MS_GLOBAL const float* numbers, i64 here) {
  const FractintParameters* f = &p->fractint;
  const int shift = rounded_down(f->smooth * without_level(fractions[here]) + f->count_shift);
  const int count = (int)(counts[here] & 0x3fffffff) + shift;
  const float plain = is_interior(p, counts[here]) ? NUMBER_OF_INTERIOR : NUMBER_OF_COUNT;
  return fractint_index(f, tables->ranges, numbers != 0 ? numbers[here] : plain,
                        count > 1 ? count : 1);
}

// Fractint traced the outline of each band, and could fill the rest with one colour.
MS_FUNCTION int outlined_index_at(const ShadeParameters* p, MS_GLOBAL const ShadeTables* tables,
                                  MS_GLOBAL const i64* counts, MS_GLOBAL const float* fractions,
                                  MS_GLOBAL const float* numbers, i64 here, Neighbours to) {
  const int own = index_at(p, tables, counts, fractions, numbers, here);
#define IS_ALIKE(offset) (index_at(p, tables, counts, fractions, numbers, here + (offset)) == own)
  const bool within =
      IS_ALIKE(to.left) && IS_ALIKE(to.right) && IS_ALIKE(to.up) && IS_ALIKE(to.down);
#undef IS_ALIKE
  return within ? p->fractint.fill_colour : own;
}

// `shift` is in turns of the palette.
MS_FUNCTION Colour fractint_colour(const ShadeParameters* p, MS_GLOBAL const ShadeTables* tables,
                                   int index, float shift) {
  const float turns = p->offset + p->fractint.turns_per_colour * (float)index + shift;
  return mixed_colour(palette_colour(p, tables, turns), p->interior,
                      either(index == INDEX_OF_INTERIOR, 1.0f, 0.0f));
}

// Relief and patterns are only for pixels that escape. This gives the others their colour back.
MS_FUNCTION Colour or_fractint_inside(const ShadeParameters* p, MS_GLOBAL const ShadeTables* tables,
                                      Colour colour, int index, i64 count) {
  const bool inside = is_interior(p, count) & (count != p->undecided);
  return mixed_colour(colour, fractint_colour(p, tables, index, 0.0f), either(inside, 1.0f, 0.0f));
}

#ifndef __OPENCL_VERSION__
}  // namespace mscope::kernel
#endif
#endif
