// The mathematics of the optional channels, which both engines share. This file is both OpenCL C
// and C++. The native engine includes it once for each instruction set, so it has no guard.
//
// `Lanes` is a float in a kernel. For the native engine it is a vector of pixels, or any type at
// all in a function that is MS_GENERIC. `StepCounts` holds numbers of steps likewise, and pick() is
// `?:`.
#ifdef __OPENCL_VERSION__
typedef float Lanes;
typedef uint StepCounts;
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
  return joined_pattern(kind, LANES_OF(PATTERN_FADE) * pattern, pick(size == zero, zero, recent));
}

// A cycle's period is the time between its nearest passes by 0. `nearest` is a logarithm. It is
// forgotten unless the orbit matches it within `patience` steps, which then doubles.
typedef struct {
  Lanes nearest;
  StepCounts since_nearest, patience, period;
} Passes;

// Two passes count as the same point of a cycle if their sizes' logarithms are this close.
#define SAME_PASS 0x1p-10f
#define NO_PASS 1e30f
#define KNOWS_PERIOD(passes) ((passes).since_nearest < (passes).period)

MS_FUNCTION Passes no_passes(void) {
  const Passes none = {LANES_OF(NO_PASS), LANES_OF(0), LANES_OF(4), LANES_OF(0)};
  return none;
}

// `pass` is the logarithm of the orbit's next size.
MS_FUNCTION Passes passes_after(Passes before, Lanes pass) {
  const StepCounts since = before.since_nearest + LANES_OF(1);
  const StepCounts longer = pick(before.patience < LANES_OF(1u << 31),
                                 before.patience + before.patience, before.patience);
  const Lanes nearest = pick(since > before.patience, LANES_OF(NO_PASS), before.nearest);
  const Lanes change = pass - nearest;
  const StepCounts period = pick(change >= LANES_OF(-SAME_PASS), since, LANES_OF(0));
  const Passes after = {pick(change <= LANES_OF(SAME_PASS), pass, nearest),
                        pick(change <= LANES_OF(SAME_PASS), LANES_OF(0), since),
                        pick(since > before.patience, longer, before.patience),
                        pick(change <= LANES_OF(SAME_PASS), period, before.period)};
  return after;
}

// An escaped z is (x + iy) 2^exponent, with the larger part between 1 and 2. Its derivatives by the
// pixel's column and row are in the same units.
typedef struct {
  float x, y;
  int exponent;
  float across_x, across_y, down_x, down_y;
} Escape;

MS_FUNCTION float stored_angle(Escape z) {
  const float turns = atan2(z.y, z.x) / 6.28318531f;
  return turns - floor(turns);
}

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
// the distance is then 0. Near the middle of a Julia set of a high power they underflow, and only
// the direction is kept.
MS_FUNCTION Distance stored_distance(Escape z) {
  const float norm = z.x * z.x + z.y * z.y;
  const float log_size = 0.69314718f * ((float)z.exponent + 0.5f * quick_log2(norm));
  const float across = z.x * z.across_x + z.y * z.across_y;
  const float down = z.x * z.down_x + z.y * z.down_y;
  const float steepness = across * across + down * down;
  const bool flat = steepness < 1e-30f;
  const float x = flat ? across * 0x1p64f + 0x1p-60f : across;
  const float y = flat ? down * 0x1p64f : down;
  const float scale = flat ? 1e15f / MS_SQRT(x * x + y * y) : log_size * norm / steepness;
  const bool known = steepness < 1e36f;
  const Distance distance = {known ? x * scale : 0.0f, known ? y * scale : 0.0f};
  return distance;
}
