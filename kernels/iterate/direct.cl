// Direct iteration, one pixel to a work-item.

// Most pixels of a wide view escape in their first few steps, which are therefore tested one by one.
// Like a block, they are a whole number of the formula's cycles.
#define FIRST_STEPS ((15 / PHASES + 1) * PHASES)

typedef struct {
  Number x, y;
  Number saved_x, saved_y;  // Where the orbit was at the last power of two, to notice a cycle.
  IF_TRACED(Trace trace;)
} Point;

// How far apart two points are, to notice a cycle.
#define GAP(type, x, y, other_x, other_y) \
  (fabs(ROUNDED(DIFFERENCE(type, x, other_x))) + fabs(ROUNDED(DIFFERENCE(type, y, other_y))))

// Makes up to `most` steps, testing each. Returns the steps to the escape, or 0 if there was none.
MS_FUNCTION int steps_to_escape(const Launch* launch, Point* z, Complex c, int phase, int most, float* norm) {
  for (int step = 1; step <= most; ++step, phase = NEXT_PHASE(phase)) {
    Number x = z->x;
    Number y = z->y;
    IF_TRACED(trace_step(launch, &z->trace, phase, (Complex)(x, y));)
    STEP(Number, phase, x, y, RE(c), IM(c))
    z->x = x;
    z->y = y;
    const real size = SIZE(x, y);
    if (!(size <= ESCAPE_SIZE)) {
      *norm = (float)size;
      return step;
    }
  }
  return 0;
}

// Runs up to `blocks` blocks of BLOCK steps, testing only after each block. `blocks_before` is how
// many this pixel ran in earlier launches, which tells when to save z for cycle detection. Returns
// the steps to the escape, COUNT_INSIDE or COUNT_PENDING.
MS_FUNCTION int run_blocks(const Launch* launch, Point* z, Complex c, uint blocks_before, int blocks,
                           bool find_cycles, real tolerance, float* norm) {
  int block = 0;
  for (; block < blocks; ++block) {
    Point next = *z;
#if TRACED
    const Complex end = traced_block(launch, &next.trace, (Complex)(z->x, z->y), c);
    next.x = RE(end);
    next.y = IM(end);
#else
    BLOCK_OF_STEPS(Number, next.x, next.y, RE(c), IM(c))
#endif
    if (!(NORM(next.x, next.y) <= ESCAPE_NORM)) break;
    *z = next;
    if (find_cycles) {
      if (GAP(Number, z->x, z->y, z->saved_x, z->saved_y) < tolerance IF_TRACED(&& !awaits_period(launch, &z->trace))) {
        return COUNT_INSIDE;
      }
      const uint number = blocks_before + block;
      if ((number & (number + 1)) == 0) {
        z->saved_x = z->x;
        z->saved_y = z->y;
      }
    }
  }
  if (block == blocks) return COUNT_PENDING;
  // Repeat the last block with a test at each step, to find the exact count. Doing so outside the
  // loop lets a GPU's lanes do it together. It may take up to two blocks, because a compiler may
  // round the two loops differently.
  const int steps = steps_to_escape(launch, z, c, 0, 2 * BLOCK, norm);
  return block * BLOCK + (steps == 0 ? BLOCK : steps);
}

MS_FUNCTION long first_steps(const Launch* launch, Point* z, Complex c, float* norm) {
  *norm = (float)SIZE(z->x, z->y);
  if (*norm > ESCAPE_SIZE) return 0;
#if QUADRATIC
  if (launch->shortcuts && !launch->julia && evident_period(c) != 0) {
    IF_TRACED(set_period(&z->trace, evident_period(c));)
    return COUNT_INSIDE;
  }
#endif
  const int steps = steps_to_escape(launch, z, c, 0, FIRST_STEPS, norm);
  z->saved_x = z->x;
  z->saved_y = z->y;
  return steps == 0 ? COUNT_PENDING : steps;
}

// A pixel that needs another launch. Paused pixels are packed into a list, so that later launches
// have no idle lanes and their work-groups take about equally long.
typedef struct {
  Point z;
  int x, y;
} Paused;
CHECK_SIZE(Paused, sizeof(Paused) <= STATE_BYTES);
#define FINISHED (-1)

MS_FUNCTION Complex constant_of(const Launch* launch, int2 pixel) {
  return launch->julia ? launch->c : point_of(launch, pixel);
}

// Iterates for up to the launch's budget of steps. Returns the count, or a COUNT_ value.
MS_FUNCTION long run_budget(const Launch* launch, Point* z, Complex c, float* norm) {
  const long before = launch->done + FIRST_STEPS;
  const int blocks = (int)clamp(launch->limit - before + BLOCK - 1, 0L, (long)launch->budget) / BLOCK;
  const uint blocks_before = (uint)(launch->done / BLOCK);
  const int steps = launch->shortcuts
                        ? run_blocks(launch, z, c, blocks_before, blocks, true, launch->cycle_tolerance, norm)
                        : run_blocks(launch, z, c, blocks_before, blocks, false, 0, norm);
  if (steps == COUNT_PENDING && launch->done + launch->budget >= launch->limit) return COUNT_AT_LIMIT;
  return steps < 0 ? steps : before + steps;
}

// Where in the list of paused pixels the next one goes. A device without atomics cannot append, so
// there each pixel keeps its `own` slot, whose x becomes FINISHED when it is done.
MS_FUNCTION int paused_slot(const Launch* launch, __global uint* unfinished, int own) {
#if HAS_ATOMICS
  return atomic_inc(unfinished) - launch->unfinished_before;
#else
  *unfinished = launch->unfinished_before + launch->columns * launch->rows;
  return own;
#endif
}

MS_FUNCTION void store_or_pause(LAUNCH_PARAMETERS, __global Paused* paused, int slot, Paused pixel,
                                long count, float norm) {
  if (count != COUNT_PENDING) {
    if (pixel.x != FINISHED) {
      const int2 place = (int2)(pixel.x, pixel.y);
      store(&launch CHANNEL_ARGUMENTS, place, count, norm);
      IF_TRACED(store_trace(&launch CHANNEL_ARGUMENTS, place, count, norm, &pixel.z.trace, (Complex)(pixel.z.x, pixel.z.y));)
    }
    if (!HAS_ATOMICS && launch.done + launch.budget < launch.limit) paused[slot].x = FINISHED;
    return;
  }
  paused[paused_slot(&launch, unfinished, slot)] = pixel;
}

KERNEL_FOR_GROUPS void direct(LAUNCH_COUNTER, LAUNCH_PARAMETERS, __global Paused* paused) {
  COUNT_LAUNCH;
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  if (column >= launch.columns || row >= launch.rows) return;
  const int2 place = pixel_of(&launch, column, row);
  const Complex start = launch.julia ? point_of(&launch, place) : COMPLEX_ZERO;
  const Complex c = constant_of(&launch, place);
  Paused pixel = {{RE(start), IM(start), RE(start), IM(start)}, place.x, place.y};
  IF_TRACED(pixel.z.trace = first_trace(false, &launch);)
  float norm = 0.0f;
  long count = first_steps(&launch, &pixel.z, c, &norm);
  if (count == COUNT_PENDING) count = run_budget(&launch, &pixel.z, c, &norm);
  store_or_pause(LAUNCH_ARGUMENTS, paused, row * launch.columns + column, pixel, count, norm);
}

__kernel void direct_resumed(LAUNCH_COUNTER, LAUNCH_PARAMETERS, __global Paused* paused, __global const Paused* resumed,
                             const int resumed_count) {
  COUNT_LAUNCH;
  if (get_global_id(0) >= resumed_count) return;
  Paused pixel = resumed[get_global_id(0)];
  float norm = 0.0f;
  const Complex c = constant_of(&launch, (int2)(pixel.x, pixel.y));
  const long count = pixel.x == FINISHED ? 0 : run_budget(&launch, &pixel.z, c, &norm);
  store_or_pause(LAUNCH_ARGUMENTS, paused, get_global_id(0), pixel, count, norm);
}

#if !PAIRED
// The loop of most samples and tutorials, for benchmarks to compare with.
KERNEL_FOR_GROUPS void textbook(LAUNCH_COUNTER, LAUNCH_PARAMETERS) {
  COUNT_LAUNCH;
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  if (column >= launch.columns || row >= launch.rows) return;
  const int2 pixel = pixel_of(&launch, column, row);
  const Complex c = point_of(&launch, pixel);
  const int limit = (int)launch.limit;
  real x = 0;
  real y = 0;
  int count = 0;
  while (count < limit && x * x + y * y <= ESCAPE_NORM) {
#if QUADRATIC
    const real next_x = x * x - y * y + c.x;
    y = 2 * x * y + c.y;
    x = next_x;
#else
    STEP(Number, count % PHASES, x, y, c.x, c.y)
#endif
    ++count;
  }
  const float norm = (float)SIZE(x, y);
  store(&launch CHANNEL_ARGUMENTS, pixel, norm <= ESCAPE_SIZE ? COUNT_AT_LIMIT : count, norm);
}
#endif
