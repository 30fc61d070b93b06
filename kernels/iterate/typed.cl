// Runs a typed formula's PixelProgram, whose routines src/engine/typed/kernel_text.cpp has printed
// as macros. They work on `state`, and read `arguments` and the tables.

#if DOUBLES
#define MANTISSA_BITS 52
#define EXPONENT_BIAS 1023
#define BITS_OF(x) as_long(x)
#define FROM_BITS(n) as_double((long)(n) << MANTISSA_BITS)
#else
#define MANTISSA_BITS 23
#define EXPONENT_BIAS 127
#define BITS_OF(x) as_int(x)
#define FROM_BITS(n) as_float((n) << MANTISSA_BITS)
#endif

MS_FUNCTION real exponent_of(real x) {
  return x == 0 ? LOWEST_EXPONENT : (int)(BITS_OF(fabs(x)) >> MANTISSA_BITS) - EXPONENT_BIAS;
}

// Adding 2^23 leaves a small whole number in a float's lowest bits, with no slow conversion.
MS_FUNCTION real two_to(real n) {
  const float biased = fmin(fmax((float)n, (float)-EXPONENT_BIAS), (float)EXPONENT_BIAS) + (0x1p23f + EXPONENT_BIAS);
  return FROM_BITS(as_int(biased) & (2 * EXPONENT_BIAS + 1));
}

MS_FUNCTION real angle_of(real y, real x) { return atan2(y == 0 ? (real)0 : y, x == 0 ? (real)0 : x); }

typedef struct {
  long count;
  int x, y;
  real slots[KEPT_SLOTS];
} Paused;
CHECK_SIZE(Paused, sizeof(Paused) <= STATE_BYTES);

#define STORE_CHANNEL(type, name, pending) \
  if (name != 0) FILL_BLOCK(launch, name, pixel, sample.name)
MS_FUNCTION void store_sample(const Launch* launch CHANNEL_PARAMETERS, Sample sample) {
  const int2 pixel = (int2)(sample.x, sample.y);
  sample.fractions += launch->level;
  FOR_EACH_CHANNEL(STORE_CHANNEL)
}

// `lost` holds a count, and then the index of each pixel that the host must draw again.
KERNEL_FOR_GROUPS void typed(LAUNCH_COUNTER, LAUNCH_PARAMETERS, __global Paused* paused, __global const Paused* resumed,
                             const int resumed_count, __constant real* arguments, __global const real4* restrict table0,
                             __global const real4* restrict table1, __global const real4* restrict table2, __global uint* lost,
                             const int only_lost) {
  COUNT_LAUNCH;
  real state[SLOTS] = {0};
  long count = 0;
  int2 pixel;
  if (resumed_count == 0) {
    if (get_global_id(0) >= launch.columns || get_global_id(1) >= launch.rows) return;
    pixel = pixel_of(&launch, get_global_id(0), get_global_id(1));
    if (only_lost && counts[index_of(&launch, pixel)] != COUNT_PENDING) return;
    COLUMN = pixel.x + launch.first_x;
    ROW = pixel.y + launch.first_y;
    START
  } else {
    const int own = get_global_id(1) * get_global_size(0) + get_global_id(0);
    if (own >= resumed_count) return;
    count = resumed[own].count;
    pixel = (int2)(resumed[own].x, resumed[own].y);
#define RESTORE(place, slot) state[slot] = resumed[own].slots[place];
    FOR_EACH_KEPT_SLOT(RESTORE)
  }

  // Each kind of move has a loop of its own, so that a GPU's lanes come together again at its end.
  const real allowed = (real)min(launch.limit - count, PERTURBED ? (long)MAX_STEPS : (long)launch.budget);
  int budget = launch.budget;
  while (NEXT_MOVE >= 0 && STEPS < allowed && budget > 0) {
#if PERTURBED
#define MAKE_MOVE(number, code) \
  if (NEXT_MOVE == number && STEPS < allowed) code
    for (; NEXT_MOVE > LAST_REPEATED_MOVE && STEPS < allowed && budget > 0; budget -= 4) {
      FOR_EACH_OTHER_MOVE(MAKE_MOVE)
    }
    for (int made = 0; made < 32 && NEXT_MOVE > 0 && NEXT_MOVE <= LAST_REPEATED_MOVE && STEPS < allowed; ++made, --budget) {
      FOR_EACH_REPEATED_MOVE(MAKE_MOVE)
    }
#endif
    if (NEXT_MOVE != 0) continue;
    for (int made = 0; made < STEPS_PER_WATCH && NEXT_MOVE == 0 && STEPS < allowed; ++made) DIRECT_STEP
    WATCH
    budget -= PERTURBED ? STEPS_PER_WATCH / 2 : STEPS_PER_WATCH;
  }
  count += (int)STEPS;

  if (NEXT_MOVE >= 0 && count < launch.limit) {
    const int own = atomic_inc(unfinished) - launch.unfinished_before;
    paused[own].count = count;
    paused[own].x = pixel.x;
    paused[own].y = pixel.y;
#define KEEP(place, slot) paused[own].slots[place] = state[slot];
    FOR_EACH_KEPT_SLOT(KEEP)
    return;
  }
  if (PERTURBED && NEXT_MOVE == FATE_LOST) lost[1 + atomic_inc(lost)] = index_of(&launch, pixel);
  FINISH
#define FROM_SLOT(type, name, pending) , (type)SLOT_OF_##name
  Sample sample = {pixel.x, pixel.y FOR_EACH_CHANNEL(FROM_SLOT)};
  sample.counts = NEXT_MOVE == FATE_ENDED ? count : NEXT_MOVE == FATE_INSIDE ? COUNT_INSIDE : NEXT_MOVE == FATE_LOST ? COUNT_PENDING : COUNT_AT_LIMIT;
  store_sample(&launch CHANNEL_ARGUMENTS, sample);
}

#if PERTURBED
__kernel void store_samples(LAUNCH_COUNTER, LAUNCH_PARAMETERS, __global const Sample* samples, const int count) {
  COUNT_LAUNCH;
  if (get_global_id(0) < count) store_sample(&launch CHANNEL_ARGUMENTS, samples[get_global_id(0)]);
}
#endif
