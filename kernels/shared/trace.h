// The mathematics of the optional channels, which both engines share. This file is both OpenCL C
// and C++. The native engine includes it once for each instruction set, so it has no guard.
//
// It follows pattern.h, and uses that file's `Lanes`. `StepCounts` holds numbers of steps likewise.
#ifdef __OPENCL_VERSION__
typedef uint StepCounts;
#endif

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

// The value of the `patterns` channel.
MS_FUNCTION float stored_pattern(int kind, int stripes, float pattern, Escape z, float fraction) {
  const float scale = as_float(((z.exponent < 30 ? z.exponent : 30) + 127) << 23);
  const float last = pattern_after(kind, stripes, pattern, z.x * scale, z.y * scale);
  return bounded(blended_pattern(kind, pattern, last, fraction), 0.0f, 1.0f);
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
