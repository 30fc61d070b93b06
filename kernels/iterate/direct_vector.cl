// Direct iteration for CPUs, whose compilers do not vectorise a loop that pixels leave at different
// times. A work-item takes 16 pixels of a row as one vector.
#if LANES == 16 && !TRACED

typedef struct {
  Number16 x, y, cx, cy;
  Mask live;
  Mask count;  // The steps made, less launch.done; or COUNT_INSIDE.
  real16 norm;
} Pixels;

// Faster than any(), which some drivers compile to a test of each lane in turn.
MS_FUNCTION bool any_lane(Mask mask) {
  const ulong2 bytes = as_ulong2(convert_char16(mask));
  return (bytes.x | bytes.y) != 0;
}

MS_FUNCTION void note_escapes(Pixels* lanes) {
  const real16 size = SIZE(lanes->x, lanes->y);
  lanes->norm = lanes->live ? size : lanes->norm;
  lanes->live &= size <= (real16)(ESCAPE_SIZE);
}

// A true lane of a mask is -1, so subtracting the mask counts a step.
#define TESTED_STEP(phase) \
  STEP(Number16, phase, lanes->x, lanes->y, lanes->cx, lanes->cy) lanes->count -= lanes->live; note_escapes(lanes);

MS_FUNCTION void tested_steps(Pixels* lanes, int most) {
#if PHASES == 1
  for (int step = 0; step < most && any_lane(lanes->live); step += 4) {
    TIMES_4(TESTED_STEP(0))
  }
#else
  for (int step = 0; step < most && any_lane(lanes->live); ++step) {
    TESTED_STEP(step % PHASES)
  }
#endif
}

MS_FUNCTION void mark_inside(Pixels* lanes, Mask inside) {
  lanes->count = (inside & lanes->live) ? (Mask)(COUNT_INSIDE) : lanes->count;
  lanes->live &= ~inside;
}

// Iterates for up to the launch's budget, testing only after each block of steps. Returns the lanes
// that escaped. Each is left at the start of its last block, so that one call of tested_steps() can
// find all their exact counts.
MS_FUNCTION Mask run_vector_blocks(const Launch* launch, Pixels* lanes, Number16* saved_x, Number16* saved_y) {
  const Mask started = lanes->live;
  const int steps = (int)clamp(launch->limit - launch->done - FIRST_STEPS, 0L, (long)launch->budget);
  uint number = (uint)(launch->done / BLOCK);
  Number16 x = lanes->x;
  Number16 y = lanes->y;
  for (int step = 0; step < steps && any_lane(lanes->live); step += BLOCK, ++number) {
    BLOCK_OF_STEPS(Number16, x, y, lanes->cx, lanes->cy)
    lanes->live &= NORM(x, y) <= (real16)(ESCAPE_NORM);
    lanes->x = CHOSEN(Number16, lanes->live, x, lanes->x);
    lanes->y = CHOSEN(Number16, lanes->live, y, lanes->y);
    lanes->count += lanes->live & (Mask)(BLOCK);
    if (!launch->shortcuts) continue;
    mark_inside(lanes, GAP(Number16, x, y, *saved_x, *saved_y) < (real16)(launch->cycle_tolerance));
    if ((number & (number + 1)) == 0) {
      *saved_x = x;
      *saved_y = y;
    }
  }
  return started & ~lanes->live & (lanes->count >= 0);
}

MS_FUNCTION void store_lanes(const Launch* launch CHANNEL_PARAMETERS,
                             int column, int row, long16 count, float16 norm, Mask owned) {
  long lane_counts[16];
  float lane_norms[16];
  vstore16(count, 0, lane_counts);
  vstore16(norm, 0, lane_norms);
  if (launch->level == 0 && !any_lane(~owned)) {
    const int first = index_of(launch, pixel_of(launch, column, row));
    vstore16(count, 0, counts + first);
    float lane_fractions[16];
    for (int i = 0; i < 16; ++i) lane_fractions[i] = fraction_of(lane_counts[i], lane_norms[i], 0);
    vstore16(vload16(0, lane_fractions), 0, fractions + first);
    return;
  }
  int lane_owned[16];
  vstore16(convert_int16(owned), 0, lane_owned);
  for (int i = 0; i < 16; ++i) {
    if (!lane_owned[i]) continue;
    store(launch CHANNEL_ARGUMENTS, pixel_of(launch, column + i, row), lane_counts[i], lane_norms[i]);
  }
}

// Between launches, a work-item keeps four vectors (z and its saved value) and a flag that says
// whether all its lanes have finished. A finished lane has NaN for x.
CHECK_SIZE(Pixels, 4 * sizeof(Number16) + sizeof(int) <= 16 * STATE_BYTES);
__kernel void direct_vector(LAUNCH_COUNTER, LAUNCH_PARAMETERS, __global Number16* states) {
  COUNT_LAUNCH;
  const int column = 16 * get_global_id(0);
  const int row = get_global_id(1);
  if (column >= launch.columns || row >= launch.rows) return;
  __global Number16* state = states + 4 * (row * ((launch.columns + 15) / 16) + column / 16);
  __global int* finished = (__global int*)(states + 4 * launch.rows * ((launch.columns + 15) / 16)) +
                           (state - states) / 4;
  if (launch.done != 0 && *finished) return;

  const real16 lane = (real16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const int2 pixel = pixel_of(&launch, column, row);
  const real16 u = (lane * (real)(1 << launch.level) + (real)pixel.x) + launch.first_x;
  const real16 v = (real16)(pixel.y + launch.first_y);
  const Number16 point_x = POINT(Number16, RE, launch, u, v);
  const Number16 point_y = POINT(Number16, IM, launch, u, v);

  Pixels lanes;
  lanes.cx = launch.julia ? SPREAD(Number16, RE(launch.c)) : point_x;
  lanes.cy = launch.julia ? SPREAD(Number16, IM(launch.c)) : point_y;
  lanes.count = (Mask)(0);
  lanes.norm = (real16)(0);
  Number16 saved_x;
  Number16 saved_y;
  Mask owned;
  if (launch.done == 0) {
    lanes.x = launch.julia ? point_x : NUMBER(Number16, 0);
    lanes.y = launch.julia ? point_y : NUMBER(Number16, 0);
    owned = lanes.live = lane < (real16)(launch.columns - column);
    note_escapes(&lanes);
#if QUADRATIC
    if (launch.shortcuts && !launch.julia) {
      mark_inside(&lanes, Number16_in_cardioid(point_x, point_y) | Number16_in_bulb(point_x, point_y));
    }
#endif
    tested_steps(&lanes, FIRST_STEPS);
    saved_x = lanes.x;
    saved_y = lanes.y;
  } else {
    lanes.x = state[0];
    lanes.y = state[1];
    saved_x = state[2];
    saved_y = state[3];
    owned = lanes.live = ROUNDED(lanes.x) == ROUNDED(lanes.x);
    lanes.count = (Mask)(FIRST_STEPS);
  }

  const Mask escaped = run_vector_blocks(&launch, &lanes, &saved_x, &saved_y);
  const Mask running = lanes.live;
  const bool last = launch.done + launch.budget >= launch.limit;
  if (!last) {
    *finished = !any_lane(running);
    if (any_lane(running)) {
      state[0] = CHOSEN(Number16, running, lanes.x, NUMBER(Number16, NAN));
      state[1] = lanes.y;
      state[2] = saved_x;
      state[3] = saved_y;
      *unfinished = launch.unfinished_before + 1;
    }
  }
  // Find the exact counts of the lanes that escaped. That may take up to two blocks, because a
  // compiler may round the two loops differently.
  lanes.live = escaped;
  tested_steps(&lanes, 2 * BLOCK);

  long16 count = convert_long16(lanes.count);
  count = count < 0 ? count : count + launch.done;
  count = count > launch.limit ? (long16)(COUNT_AT_LIMIT) : count;
  count = convert_long16(running) ? (long16)(last ? COUNT_AT_LIMIT : COUNT_PENDING) : count;
  store_lanes(&launch CHANNEL_ARGUMENTS, column, row, count, convert_float16(lanes.norm), owned);
}

#endif
