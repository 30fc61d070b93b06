// The mathematics of stripes and orbit traps. This file is both OpenCL C and C++. It is included
// once for each instruction set and once for typed formulas, so it has no guard.
//
// `Lanes` is a float in a kernel. Elsewhere it is a vector of pixels, or any type at all in a
// function that is MS_GENERIC. pick() is `?:`.
#ifdef __OPENCL_VERSION__
typedef float Lanes;
#define MS_GENERIC MS_FUNCTION
#define LANES_OF(value) (value)
#define pick(first, a, b) ((first) ? (a) : (b))
#define square_root MS_SQRT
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

// `faded` is what is left of the earlier steps' pattern, and `recent` that of the steps since.
MS_GENERIC Lanes joined_pattern(int kind, Lanes faded, Lanes recent) {
  return kind == PATTERN_STRIPES ? faded + recent : pick(faded > recent, faded, recent);
}

// The pattern after the orbit has visited x + iy. Stripes are Jussi Härkönen's average of
// sin(stripes arg z), which Chebyshev's recurrence gives without the angle.
MS_GENERIC Lanes pattern_after(int kind, int stripes, Lanes pattern, Lanes x, Lanes y) {
  const Lanes zero = LANES_OF(0.0f);
  const Lanes one = LANES_OF(1.0f);
  const Lanes size = square_root(x * x + y * y);
  Lanes recent;
  if (kind == PATTERN_STRIPES) {
    const Lanes inverse = one / size;
    Lanes sine = y * inverse;
    Lanes before = zero;
    for (int k = 1; k < stripes; ++k) {
      const Lanes next = (x + x) * inverse * sine - before;
      before = sine;
      sine = next;
    }
    recent = LANES_OF(1.0f - PATTERN_FADE) * sine;
  } else {
    const Lanes gap = kind == PATTERN_CROSS
                          ? LANES_OF(LINE_TRAP_SHARPNESS) * pick(x * x < y * y, x, y)
                      : kind == PATTERN_RING ? LANES_OF(LINE_TRAP_SHARPNESS) * (size - one)
                                             : LANES_OF(POINT_TRAP_SHARPNESS) * size;
    recent = one / (one + gap * gap);
  }
  return joined_pattern(kind, LANES_OF(PATTERN_FADE) * pattern, pick(size > zero, recent, zero));
}

// Blending the escaping step in by the count's fraction makes a pattern continuous across the
// bands.
MS_GENERIC Lanes blended_pattern(int kind, Lanes before, Lanes last, Lanes fraction) {
  const Lanes blend = before + (last - before) * fraction;
  // The sines mostly cancel, so their average is stretched.
  const Lanes stretched =
      (blend + blend) / square_root(LANES_OF(1.0f) + LANES_OF(16.0f) * blend * blend);
  return kind == PATTERN_STRIPES ? LANES_OF(0.5f) + stretched : blend;
}
