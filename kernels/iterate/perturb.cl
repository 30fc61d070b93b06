// Perturbation: each pixel follows its difference z from a reference orbit Z. While z is small, the
// pixel walks the nodes of src/fractal/skip/skip_tree.h: it skips where it can, and crosses a leaf in
// plain steps where it cannot. Once z is large, the pixel is "far", and finishes in a loop that has
// no use for the tree. A GPU's lanes all finish walking before any begins that loop, so they run
// it together. Near a minibrot, a pixel first makes whole periods with the launch's return map.

// A pixel is taken to be on a cycle if it returns to the same place to this many bits.
#define CYCLE_BITS (DOUBLES || PAIRED ? 30 : 20)
// What a skip costs, in plain steps.
#define SKIP_COST 8
#define FAR_SIZE power_of_two(FAR_EXPONENT)
// A far pixel that rebases with |z|^2 below this walks the tree again. Steps can then neither make
// z underflow, nor miss a long skip. Such a z is not far, or it would be sent back and forth.
#define NEAR_NORM power_of_two(2 * (FAR_EXPONENT - 1))

// Plain steps are unrolled in rounds that begin with the first phase, and a pixel sits out those
// that it has no use for. A GPU's lanes are thus always in the same phase, and run the same code.
#define LEAF_ROUND (PHASES > 2 || PAIRED || TRACED ? PHASES : 4)
// With longer rounds here, other formulas need so many registers that Intel's GPUs halve their lanes.
#define FAR_ROUND (QUADRATIC ? LEAF_ROUND : PHASES)
// The least steps between a far pixel's checkpoints.
#define FAR_BLOCK 60

// What stands in place of a node.
#define FAR (-1)
#define HANDED_OFF (-2)
#define RETURNING (-3)

CHECK_SIZE(Node, sizeof(Node) == NODE_BYTES);

typedef struct {
  long steps;
  Wide z;  // The difference from the reference; after a hand-off, the whole value; or the return map's u.
  int node;
  int index, end;  // For a far pixel: its step of the reference, and the last step of that orbit.
  // For cycle detection: z and its step of the reference, at the last checkpoint whose number was a
  // power of two.
  int saved_index;
  Wide saved;
  uint checkpoints;
  int x, y;
  int padding;  // Mesa keeps a struct with unnamed padding in memory.
  IF_TRACED(Trace trace;)
} Pixel;
CHECK_SIZE(Pixel, sizeof(Pixel) <= STATE_BYTES);

typedef struct {
  Tables tables;
  __global const Node* nodes;
  Wide offset;  // dc in the axes of the view's stretch, where rounding cannot lose its narrow part.
  int budget;
  long count;  // COUNT_PENDING until the pixel is finished.
  float norm;
} Walk;

// For plain steps. It may underflow.
MS_FUNCTION Complex dc_of(bool extended, const Launch* launch, const Walk* walk) {
  const Complex offset = narrowed(extended, walk->offset);
  return QUADRATIC ? offset : times(offset, launch->dc_axis);
}

MS_FUNCTION void checkpoint(bool extended, const Launch* launch, Pixel* pixel, Walk* walk, int index, Wide z) {
  const Wide change = wide_plus(extended, z, as_wide(-mantissa_of(pixel->saved), pixel->saved.exponent));
  const bool same = larger_part(mantissa_of(change)) == 0 ||
                    magnitude(extended, change) < magnitude(extended, z) - CYCLE_BITS;
  if (same && index == pixel->saved_index && launch->shortcuts IF_TRACED(&& !awaits_period(launch, &pixel->trace))) {
    walk->count = COUNT_INSIDE;
  }
  if ((pixel->checkpoints & (pixel->checkpoints + 1)) == 0) {
    pixel->saved = z;
    pixel->saved_index = index;
  }
  ++pixel->checkpoints;
}

MS_FUNCTION Root root_of(const Walk* walk, int phase) {
  const Root root = walk->tables.roots[PHASES == 1 ? 0 : phase];
  const Root only = {0, 0, root.end};
  return PHASES == 1 ? only : root;
}

// Restarts the pixel at the beginning of its phase's orbit, where Z = 0, with its whole value Z + z
// as the new difference. The difference thus never stays larger than the whole value, which prevents
// glitches.
MS_FUNCTION void rebase(bool extended, const Launch* launch, Pixel* pixel, Walk* walk, int phase, Wide whole) {
  checkpoint(extended, launch, pixel, walk, root_of(walk, phase).start, whole);
  pixel->z = whole;
  pixel->node = root_of(walk, phase).node;
}

MS_FUNCTION void become_far(Pixel* pixel, __global const Node* node, int index, Complex z) {
  pixel->z = as_wide(z, 0);
  pixel->node = FAR;
  pixel->index = index;
  pixel->end = node->orbit_end;
}

MS_FUNCTION bool has_escaped(Pixel* pixel, Walk* walk, Complex whole) {
  if (NORM(RE(whole), IM(whole)) <= ESCAPE_NORM) return false;
  walk->count = pixel->steps;
  walk->norm = (float)SIZE(RE(whole), IM(whole));
  IF_TRACED(pixel->z = as_wide(whole, 0);)  // For store_trace(). A place of its own makes Intel's compiler spill.
  return true;
}

MS_FUNCTION bool is_running(const Launch* launch, const Pixel* pixel, const Walk* walk) {
  return walk->count == COUNT_PENDING && walk->budget > 0 && pixel->steps <= launch->limit;
}

// Takes the longest valid node that starts at the pixel's step, unless the pixel escapes, rebases
// or becomes far there. Returns true only if no node is valid: the pixel has then made the first
// step of a leaf but for adding dc, and the caller must make the rest as plain steps.
MS_FUNCTION bool skip(bool extended, const Launch* launch, Pixel* pixel, Walk* walk) {
  __global const Node* node = walk->nodes + pixel->node;
  const Wide reference = as_wide(node->z, extended ? node->z_exponent : 0);
  Links links = node->links;
  walk->budget -= SKIP_COST;
  if (magnitude(extended, pixel->z) >= node->quiet_limit) {
    const Wide whole = wide_plus(extended, reference, pixel->z);
    if (has_escaped(pixel, walk, narrowed(extended, whole))) return false;
    if (magnitude(extended, pixel->z) >= FAR_EXPONENT) {
      IF_TRACED(narrow_tangents(extended, &pixel->trace);)
      become_far(pixel, node, node->start, narrowed(extended, pixel->z));
      return false;
    }
    if (LENGTH(links) == 0 || should_rebase(extended, reference, whole, pixel->z)) {
      rebase(extended, launch, pixel, walk, phase_of(node), whole);
      return false;
    }
  }

  IF_TRACED(trace_first_step(extended, launch, &pixel->trace, &walk->tables, node, wide_plus(extended, reference, pixel->z), pixel->z);)
  const Wide w = first_step(extended, &walk->tables, node, pixel->z);
  const int w_size = magnitude(extended, w);
  while (w_size >= W_LIMIT(links) || launch->dc_exponent >= DC_LIMIT(links)) {
    if (NEXT(links) == pixel->node + 1) {
      pixel->z = w;
      IF_TRACED(trace_into_leaf(extended, launch, &pixel->trace);)
      ++pixel->steps;
      return true;
    }
    ++pixel->node;
    --walk->budget;
    links = (++node)->links;
  }
  pixel->z = across_node(extended, node, w, w, walk->offset);
  IF_TRACED(trace_skip(extended, launch, &pixel->trace, &walk->tables, node, w);)
  pixel->steps += LENGTH(links);
  pixel->node = NEXT(links);
  return false;
}

MS_FUNCTION Complex traced_step(const Launch* launch, Pixel* pixel, int phase, Complex z, Values values, Complex dc) {
  IF_TRACED(trace_plain_step(launch, &pixel->trace, phase, z, &values);)
  return plain_step(phase, z, &values, dc);
}

// Makes the rest of a leaf's steps, or as many as leave z small and in no need of a rebase. With
// the hand-off, doubles have enough spare bits for a rebase to wait until the leaf's end.
MS_FUNCTION void cross_leaf(bool extended, const Launch* launch, Pixel* pixel, Walk* walk) {
  __global const Node* leaf = walk->nodes + pixel->node;
  const Complex dc = dc_of(extended, launch, walk);
  Complex z = plus(narrowed(extended, pixel->z), dc);
  // Steps are numbered from the beginning of the cycle that the leaf begins in, so the pixel is put
  // back to there.
  int step = phase_of(leaf) + 1;
  const int end = phase_of(leaf) + LENGTH(leaf->links);
  pixel->index = leaf->start - phase_of(leaf);
  pixel->steps -= step;
  walk->budget += step;
  __global const Step* values = orbit_at(&walk->tables, pixel->index);
  // The gains behind a leaf's limits also bound |z| / |Z|. This near to the limits, it stays below
  // a half, so nothing needs a test. Beside a step in pairs, the tests cost nothing.
  const int2 limits = unfolded_limits(leaf);
  if (!PAIRED && magnitude(extended, pixel->z) < limits.x + 5 && launch->dc_exponent < limits.y + 20) {
#pragma unroll
    for (int phase = 1; phase < PHASES; ++phase) {
      if (step == phase && step < end) z = traced_step(launch, pixel, phase, z, fetched(values + step++), dc);
    }
#pragma unroll 1
    for (; step + LEAF_ROUND <= end; step += LEAF_ROUND) {
#pragma unroll
      for (int k = 0; k < LEAF_ROUND; ++k) z = traced_step(launch, pixel, k % PHASES, z, fetched(values + step + k), dc);
    }
  }
  const real ratio = launch->hands_off ? 0 : LATE_REBASE_RATIO;
#pragma unroll 1
  for (int cycle = step - step % PHASES; cycle <= step && step < end; cycle += PHASES) {
#pragma unroll
    for (int phase = 0; phase < PHASES; ++phase) {
      const Values now = fetched(values + cycle + phase);
      const real size = sum_of_parts(z);
      if ((step == cycle + phase) & (step < end) & (size < FAR_SIZE) & (sum_of_parts(plus(now.first, z)) >= ratio * size)) {
        z = traced_step(launch, pixel, phase, z, now, dc);
        ++step;
      }
    }
  }
  pixel->steps += step;
  walk->budget -= step;
  if (step < end) {
    become_far(pixel, leaf, pixel->index + step, z);
  } else {
    pixel->z = normalised(extended, z, 0);
    ++pixel->node;
  }
}

// A far pixel within a block of steps. Its place on the orbit is that at the beginning of a round.
typedef struct {
  Complex z;
  __global const Step* values;
  int left;  // The steps from there to the orbit's end.
  int made;  // The block's steps before there.
} Run;

// Makes step k of a round. Returns false, with the whole value in place of z, if the pixel has escaped
// or come near 0 before that step.
MS_FUNCTION bool far_step(const Launch* launch, Pixel* pixel, const Walk* walk, Run* run, int k, int phase, real ratio,
                          Complex dc) {
  Values now = fetched(run->values + k);
  const Complex whole = plus(now.first, run->z);
  const real size = sum_of_parts(whole);
  if ((size < ratio * sum_of_parts(run->z)) | (run->left == k) | !(size <= 256)) {
    run->z = whole;
    const real norm = NORM(RE(whole), IM(whole));
    if (!((norm >= NEAR_NORM) & (norm <= ESCAPE_NORM))) {
      run->made += k;
      return false;
    }
    const Root root = root_of(walk, phase);
    pixel->end = root.end;
    run->left = root.end - root.start + k;
    run->values = (PHASES == 1 ? walk->tables.orbit_0 : orbit_at(&walk->tables, root.start)) - k;
    now.first = now.second = COMPLEX_ZERO;
    now.all = run->values + k;
  }
  run->z = traced_step(launch, pixel, phase, run->z, now, dc);
  return true;
}

MS_FUNCTION void end_round(Run* run, int steps) {
  run->values += steps;
  run->left -= steps;
  run->made += steps;
}

// Finishes the formula's cycle, and then makes a block of steps. Returns as far_step() does.
MS_FUNCTION bool far_block(const Launch* launch, Pixel* pixel, const Walk* walk, Run* run, int phase, Complex dc) {
#pragma unroll 1
  for (; phase != 0; phase = NEXT_PHASE(phase), end_round(run, 1)) {
    if (!far_step(launch, pixel, walk, run, 0, phase, LATE_REBASE_RATIO, dc)) return false;
  }
#pragma unroll 1
  for (real ratio = REBASE_RATIO; run->made < FAR_BLOCK; ratio = LATE_REBASE_RATIO, end_round(run, FAR_ROUND)) {
#pragma unroll
    for (int k = 0; k < FAR_ROUND; ++k) {
      if (!far_step(launch, pixel, walk, run, k, k % PHASES, k == 0 ? ratio : LATE_REBASE_RATIO, dc)) return false;
    }
  }
  return true;
}

// Makes a block of a far pixel's plain steps, testing each for an escape or a rebase.
MS_FUNCTION void step_far(bool extended, const Launch* launch, Pixel* pixel, Walk* walk) {
  const int phase = PHASES == 1 ? 0 : (ulong)pixel->steps % PHASES;
  Run run = {mantissa_of(pixel->z), orbit_at(&walk->tables, pixel->index), pixel->end - pixel->index, 0};
  const bool is_far = far_block(launch, pixel, walk, &run, phase, dc_of(extended, launch, walk));
  pixel->steps += run.made;
  walk->budget -= run.made;
  if (is_far) {
    pixel->z = as_wide(run.z, 0);
    pixel->index = pixel->end - run.left;
    checkpoint(extended, launch, pixel, walk, pixel->index, normalised(extended, run.z, 0));
  } else if (!has_escaped(pixel, walk, run.z)) {
    rebase(extended, launch, pixel, walk, (phase + run.made) % PHASES, normalised(extended, run.z, 0));
  }
}

#if QUADRATIC
#define RETURN_BLOCK 32

// Applies the return map up to RETURN_BLOCK times, while u stays near the minibrot. Returns how often.
MS_FUNCTION int return_block(bool bent, const Launch* launch, Pixel* pixel, Complex c) {
  const PeriodMap* map = &launch->map;
  Complex u = mantissa_of(pixel->z);
  int periods = 0;
  // Unrolled, this loop makes the rest of the kernel 10% slower on NVIDIA's GPUs.
#pragma unroll 1
  for (; periods < RETURN_BLOCK; ++periods) {
    const Complex w = (Complex)(PRODUCT_PLUS(Number, RE(u), RE(u), PRODUCT(Number, -IM(u), IM(u))), PRODUCT(Number, RE(u) + RE(u), IM(u)));
    if (!(sum_of_parts(w) <= map->escape_size)) break;
#if TRACED
    const Complex slope = bent ? times(u + u, times_plus(w + w, map->bends[0], COMPLEX_ONE)) : u + u;
    const Complex of_c = times(map->gain, mantissa_of(pixel_tangent(launch, 0)));
    pixel->trace.tangents[0] = as_wide(times_plus(slope, mantissa_of(pixel->trace.tangents[0]), of_c), 0);
#endif
    if (bent) {
      const Complex high = times_plus(w, times_plus(w, map->bends[3], map->bends[2]), map->bends[1]);
      u = times_plus(w, times_plus(w, times_plus(w, high, map->bends[0]), COMPLEX_ONE), c);
    } else {
      u = plus(w, c);
    }
  }
  pixel->z = as_wide(u, 0);
  return periods;
}

// From the return map's units to those of z.
MS_FUNCTION Wide unscaled(bool extended, const PeriodMap* map, Wide u) {
  const Complex z = times(mantissa_of(u), map->inverse_scale);
  return extended ? normalised(true, z, map->inverse_exponent) : as_wide(z * power_of_two(map->inverse_exponent), 0);
}

// A pixel that leaves the minibrot is close to 0, so it goes on from the reference's beginning.
MS_FUNCTION void follow_return_map(bool extended, const Launch* launch, Pixel* pixel, Walk* walk) {
  const PeriodMap* map = &launch->map;
  const Complex c = times_plus(map->gain, point_of(launch, (int2)(pixel->x, pixel->y)), map->centre);
  const bool bent = larger_part(map->bends[0]) != 0;
  while (pixel->node == RETURNING && is_running(launch, pixel, walk)) {
    const int periods = bent ? return_block(true, launch, pixel, c) : return_block(false, launch, pixel, c);
    pixel->steps += (long)periods * map->period;
    walk->budget -= bent ? periods : periods / 2;
    if (periods < RETURN_BLOCK) {
      pixel->z = unscaled(extended, map, pixel->z);
      IF_TRACED(pixel->trace.tangents[0] = unscaled(extended, map, pixel->trace.tangents[0]);)
      pixel->node = 0;
      pixel->checkpoints = 0;
      return;
    }
    if (sum_of_parts(plus(mantissa_of(pixel->z), -mantissa_of(pixel->saved))) < map->cycle_tolerance) walk->count = COUNT_INSIDE;
    if ((pixel->checkpoints & (pixel->checkpoints + 1)) == 0) pixel->saved = pixel->z;
    ++pixel->checkpoints;
  }
}
#endif

#if DOUBLES
// Spends the rest of the budget in the direct loop.
MS_FUNCTION void finish_directly(const Launch* launch, Pixel* pixel, Walk* walk, Complex c) {
  Point z = {pixel->z.x, pixel->z.y, pixel->saved.x, pixel->saved.y};
  IF_TRACED(z.trace = pixel->trace;)
  int steps = 0;
  if (pixel->node == FAR) {
    const Complex whole = orbit_at(&walk->tables, pixel->index)->of[0] + mantissa_of(pixel->z);
    if (has_escaped(pixel, walk, whole)) return;
    z.x = whole.x;
    z.y = whole.y;
    // Blocks begin with the first phase.
    const int phase = PHASES == 1 ? 0 : pixel->steps % PHASES;
    if (phase != 0) steps = steps_to_escape(launch, &z, c, phase, PHASES - phase, &walk->norm);
    if (steps == 0) pixel->steps += (PHASES - phase) % PHASES;
    pixel->node = HANDED_OFF;
    pixel->checkpoints = 0;
    z.saved_x = z.x;
    z.saved_y = z.y;
  }
  const int blocks = (int)clamp(launch->limit - pixel->steps + BLOCK, 0L, 4L * walk->budget) / BLOCK;
  if (steps == 0) {
    steps = run_blocks(launch, &z, c, pixel->checkpoints, blocks, true,
                       launch->shortcuts ? launch->cycle_tolerance : 0, &walk->norm);
  }
  walk->count = steps < 0 ? steps : pixel->steps + steps;
  walk->budget = 0;
  pixel->steps += blocks * BLOCK;
  pixel->checkpoints += blocks;
  pixel->z = as_wide((Complex)(z.x, z.y), 0);
  pixel->saved = as_wide((Complex)(z.saved_x, z.saved_y), 0);
  IF_TRACED(pixel->trace = z.trace;)
}
#endif

// The first launch on a tile takes its pixels from the grid, and later ones from `resumed`. Pixels
// that walk the tree fill a list from its front, and far ones from its back, so that a GPU's lanes
// resume in the same loop.
#define PERTURB_PARAMETERS                                                                                   \
  LAUNCH_PARAMETERS, __global Pixel *paused, __global const Pixel *resumed, const Lists lists,               \
      __global const Step *orbit_0, __global const Step *orbit_1, __global const Step *orbit_2,        \
      const int steps_per_buffer, __global const Node *nodes, __global const WideParts *start_values,        \
      __global const Root *roots
#define PERTURB_ARGUMENTS \
  LAUNCH_ARGUMENTS, paused, resumed, lists, orbit_0, orbit_1, orbit_2, steps_per_buffer, nodes, start_values, roots

MS_FUNCTION void perturb(bool extended, PERTURB_PARAMETERS) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  const bool first = launch.done == 0;
  int slot = row * (first ? launch.columns : (int)get_global_size(0)) + column;
  if (first ? column >= launch.columns || row >= launch.rows : slot >= lists.resumed) return;
  const int2 place = pixel_of(&launch, column, row);
  const Wide zero = normalised(extended, COMPLEX_ZERO, 0);
  Pixel pixel = {0, zero, launch.map.period != 0 ? RETURNING : launch.first_node, 0, 0, -1, zero, 0, place.x, place.y, 0};
  IF_TRACED(pixel.trace = first_trace(extended, &launch);)
  if (!first) pixel = resumed[slot < lists.resumed_front ? slot : slot + lists.resumed_gap];
  // A pixel waits for the other far ones only once, since it may pass back and forth many times.
  const bool waits = LANES == 1 && HAS_ATOMICS && !first && pixel.end == 0 && pixel.node >= 0;

  const Wide offset = normalised(extended, point_of(&launch, (int2)(pixel.x, pixel.y)), launch.exponent);
  const Tables tables = {orbit_0, orbit_1, orbit_2, steps_per_buffer, start_values, roots};
  Walk walk = {tables, nodes, zero, launch.budget, COUNT_PENDING, 0.0f};
  if (!launch.julia) {
    walk.offset = offset;
  } else if (first) {
    pixel.z = offset;
  }
  if (pixel.x == FINISHED) walk.count = 0;

#if QUADRATIC
#if PAIRED
  // Pairs serve near cusps and necks, where a cycle takes too long to notice. They can still place
  // a pixel within the cardioid or the bulb for a few bits below where they can iterate directly.
  if (!extended && first && launch.shortcuts && !launch.julia && sum_of_parts(launch.across) > 0x1p-43f) {
    const int period = evident_period(plus(launch.c, mantissa_of(offset)));
    IF_TRACED(set_period(&pixel.trace, period);)
    if (period != 0) walk.count = COUNT_INSIDE;
  }
#endif
  if (pixel.node == RETURNING) follow_return_map(extended, &launch, &pixel, &walk);
#endif
  while (is_running(&launch, &pixel, &walk)) {
    while (pixel.node >= 0 && is_running(&launch, &pixel, &walk)) {
      bool in_leaf = false;
      while (!in_leaf && pixel.node >= 0 && is_running(&launch, &pixel, &walk)) {
        in_leaf = skip(extended, &launch, &pixel, &walk);
      }
      if (in_leaf) cross_leaf(extended, &launch, &pixel, &walk);
    }
    if (waits) walk.budget = 0;
#if DOUBLES
    if (launch.hands_off) break;
#endif
    while (pixel.node == FAR && is_running(&launch, &pixel, &walk)) step_far(extended, &launch, &pixel, &walk);
  }
#if DOUBLES
  if (launch.hands_off && is_running(&launch, &pixel, &walk)) {
    finish_directly(&launch, &pixel, &walk, launch.c + dc_of(extended, &launch, &walk));
  }
#endif

  if (walk.count == COUNT_PENDING && pixel.steps > launch.limit) walk.count = COUNT_AT_LIMIT;
  if (walk.count == COUNT_PENDING) {
#if HAS_ATOMICS
    const bool at_back = pixel.node < 0;
    slot = at_back ? lists.last_place - (atomic_inc(unfinished + 1) - lists.back_before) : paused_slot(&launch, unfinished, slot);
#else
    slot = paused_slot(&launch, unfinished, slot);
#endif
    paused[slot] = pixel;
  } else {
    if (pixel.x != FINISHED) {
      store(&launch CHANNEL_ARGUMENTS, (int2)(pixel.x, pixel.y), walk.count, walk.norm);
#if TRACED
      narrow_tangents(extended, &pixel.trace);
      store_trace(&launch CHANNEL_ARGUMENTS, (int2)(pixel.x, pixel.y), walk.count, walk.norm, &pixel.trace, mantissa_of(pixel.z));
#endif
    }
    if (!HAS_ATOMICS) paused[slot].x = FINISHED;
  }
}

// The launch is counted last, because counting it first makes the loop 8% slower on NVIDIA's GPUs.
KERNEL_FOR_GROUPS void perturbed(LAUNCH_COUNTER, PERTURB_PARAMETERS) {
  perturb(false, PERTURB_ARGUMENTS);
  COUNT_LAUNCH;
}

KERNEL_FOR_GROUPS void perturbed_extended(LAUNCH_COUNTER, PERTURB_PARAMETERS) {
  perturb(true, PERTURB_ARGUMENTS);
  COUNT_LAUNCH;
}
