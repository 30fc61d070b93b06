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
// The steps between a far pixel's checkpoints. It is a prime, so that they visit all of a cycle.
#define FAR_BLOCK 61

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
  Wide dc;
  int budget;
  long count;  // COUNT_PENDING until the pixel is finished.
  float norm;
} Walk;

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

MS_FUNCTION int root_of(const Walk* walk, int phase) { return PHASES == 1 ? 0 : walk->tables.roots[phase]; }
MS_FUNCTION int start_of(const Walk* walk, int phase) {
  return PHASES == 1 ? 0 : walk->nodes[root_of(walk, phase)].start;
}

// Restarts the pixel at the beginning of its phase's orbit, where Z = 0, with its whole value Z + z
// as the new difference. The difference thus never stays larger than the whole value, which prevents
// glitches.
MS_FUNCTION void rebase(bool extended, const Launch* launch, Pixel* pixel, Walk* walk, int phase, Wide whole) {
  checkpoint(extended, launch, pixel, walk, start_of(walk, phase), whole);
  pixel->z = whole;
  pixel->node = root_of(walk, phase);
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
// step of a leaf, and the caller must make the rest as plain steps.
MS_FUNCTION bool skip(bool extended, const Launch* launch, Pixel* pixel, Walk* walk) {
  __global const Node* node = walk->nodes + pixel->node;
  const Wide reference = as_wide(node->z, extended ? node->z_exponent : 0);
  const Wide whole = wide_plus(extended, reference, pixel->z);
  walk->budget -= SKIP_COST;
  if (has_escaped(pixel, walk, narrowed(extended, whole))) return false;
  if (magnitude(extended, pixel->z) >= FAR_EXPONENT) {
    IF_TRACED(narrow_tangents(extended, &pixel->trace);)
    become_far(pixel, node, node->start, narrowed(extended, pixel->z));
    return false;
  }
  Links links = node->links;
  if (LENGTH(links) == 0 || should_rebase(extended, reference, whole, pixel->z)) {
    rebase(extended, launch, pixel, walk, phase_of(node), whole);
    return false;
  }

  const Wide w = first_step(extended, &walk->tables, node, whole, pixel->z);
  IF_TRACED(trace_first_step(extended, launch, &pixel->trace, &walk->tables, node, whole, pixel->z);)
  const int w_size = magnitude(extended, w);
  while (w_size >= W_LIMIT(links) || launch->dc_exponent >= DC_LIMIT(links)) {
    if (NEXT(links) == pixel->node + 1) {
      pixel->z = wide_plus(extended, w, walk->dc);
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

// Makes the rest of a leaf's steps, or as many as leave z small and in no need of a rebase. With
// the hand-off, doubles have enough spare bits for a rebase to wait until the leaf's end.
MS_FUNCTION void cross_leaf(bool extended, const Launch* launch, Pixel* pixel, Walk* walk) {
  __global const Node* leaf = walk->nodes + pixel->node;
  __global const Complex* values = orbit_at(&walk->tables, leaf->start + 1);
  const Complex dc = narrowed(extended, walk->dc);
  const Links links = leaf->links;
  const int steps = LENGTH(links) - 1;
  Complex z = narrowed(extended, pixel->z);
  int phase = phase_of(leaf);
  int step = 0;
#define LEAF_STEP                                                                \
  phase = NEXT_PHASE(phase);                                                     \
  IF_TRACED(trace_plain_step(launch, &pixel->trace, phase, z, *values, values);) \
  z = plain_step(phase, z, *values, values, dc);                                 \
  values += VALUES_PER_STEP;                                                     \
  ++step;
  // The gains behind the leaf's limits also bound |z| / |Z|. This near to the limits, it stays
  // below a half, so nothing needs a test.
  if (magnitude(extended, pixel->z) < W_LIMIT(links) + W_MARGIN && launch->dc_exponent < DC_LIMIT(links) + 20) {
#if PHASES == 1
    while (step + 4 <= steps) {
      TIMES_4(LEAF_STEP)
    }
#endif
    while (step < steps) {
      LEAF_STEP
    }
  }
  const real ratio = launch->hands_off ? 0 : LATE_REBASE_RATIO;
  while ((step < steps) & (sum_of_parts(z) < FAR_SIZE) & (sum_of_parts(plus(*values, z)) >= ratio * sum_of_parts(z))) {
    LEAF_STEP
  }
  pixel->steps += step;
  walk->budget -= step;
  if (step < steps) {
    become_far(pixel, leaf, leaf->start + 1 + step, z);
  } else {
    pixel->z = normalised(extended, z, 0);
    ++pixel->node;
  }
}

// Makes a block of a far pixel's plain steps, testing each for an escape or a rebase.
MS_FUNCTION void step_far(bool extended, const Launch* launch, Pixel* pixel, Walk* walk) {
  const Complex dc = narrowed(extended, walk->dc);
  __global const Complex* values = orbit_at(&walk->tables, pixel->index);
  Complex z = mantissa_of(pixel->z);
  Complex whole;
  int phase = PHASES == 1 ? 0 : pixel->steps % PHASES;
  int step = 0;
  for (real ratio = REBASE_RATIO; step < FAR_BLOCK; ratio = LATE_REBASE_RATIO) {
    Complex reference = *values;
    whole = plus(reference, z);
    const real size = sum_of_parts(whole);
    const bool rebases = (size < ratio * sum_of_parts(z)) | (pixel->index == pixel->end);
    if (rebases | !(size <= 256)) {
      const real norm = NORM(RE(whole), IM(whole));
      if (!(norm <= ESCAPE_NORM) || (rebases && norm < NEAR_NORM)) break;
      if (rebases) {
        z = whole;
        reference = COMPLEX_ZERO;
        pixel->index = start_of(walk, phase);
        pixel->end = walk->nodes[root_of(walk, phase)].orbit_end;
        values = orbit_at(&walk->tables, pixel->index);
      }
    }
    IF_TRACED(trace_plain_step(launch, &pixel->trace, phase, z, reference, values);)
    z = plain_step(phase, z, reference, values, dc);
    phase = NEXT_PHASE(phase);
    values += VALUES_PER_STEP;
    ++pixel->index;
    ++step;
  }
  pixel->steps += step;
  walk->budget -= step;
  if (step == FAR_BLOCK) {
    pixel->z = as_wide(z, 0);
    checkpoint(extended, launch, pixel, walk, pixel->index, normalised(extended, z, 0));
  } else if (!has_escaped(pixel, walk, whole)) {
    rebase(extended, launch, pixel, walk, phase, normalised(extended, whole, 0));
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
    const Complex whole = *orbit_at(&walk->tables, pixel->index) + mantissa_of(pixel->z);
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

// The first launch on a tile takes its pixels from the grid, and later ones from `resumed`.
#define PERTURB_PARAMETERS                                                                           \
  LAUNCH_PARAMETERS, __global Pixel *paused, __global const Pixel *resumed, const int resumed_count, \
      __global const Complex *orbit_0, __global const Complex *orbit_1, __global const Complex *orbit_2,   \
      const int steps_per_buffer, __global const Node *nodes, __global const WideParts *start_values, \
      __global const int *roots
#define PERTURB_ARGUMENTS \
  LAUNCH_ARGUMENTS, paused, resumed, resumed_count, orbit_0, orbit_1, orbit_2, steps_per_buffer, nodes, start_values, roots

MS_FUNCTION void perturb(bool extended, PERTURB_PARAMETERS) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  const bool first = launch.done == 0;
  int slot = row * (first ? launch.columns : (int)get_global_size(0)) + column;
  if (first ? column >= launch.columns || row >= launch.rows : slot >= resumed_count) return;
  const int2 place = pixel_of(&launch, column, row);
  const Wide zero = normalised(extended, COMPLEX_ZERO, 0);
  Pixel pixel = {0, zero, launch.map.period != 0 ? RETURNING : launch.first_node, 0, 0, -1, zero, 0, place.x, place.y, 0};
  IF_TRACED(pixel.trace = first_trace(extended, &launch);)
  if (!first) pixel = resumed[slot];

  const Wide offset = normalised(extended, point_of(&launch, (int2)(pixel.x, pixel.y)), launch.exponent);
  const Tables tables = {orbit_0, orbit_1, orbit_2, steps_per_buffer, start_values, roots};
  Walk walk = {tables, nodes, zero, zero, launch.budget, COUNT_PENDING, 0.0f};
  if (!launch.julia) {
    walk.offset = walk.dc = offset;
#if !QUADRATIC
    walk.dc = as_wide(times(mantissa_of(offset), launch.dc_axis), offset.exponent);
#endif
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
#if DOUBLES
    if (launch.hands_off) break;
#endif
    while (pixel.node == FAR && is_running(&launch, &pixel, &walk)) step_far(extended, &launch, &pixel, &walk);
  }
#if DOUBLES
  if (launch.hands_off && is_running(&launch, &pixel, &walk)) {
    finish_directly(&launch, &pixel, &walk, launch.c + narrowed(extended, walk.dc));
  }
#endif

  if (walk.count == COUNT_PENDING && pixel.steps > launch.limit) walk.count = COUNT_AT_LIMIT;
  if (walk.count == COUNT_PENDING) {
    paused[paused_slot(&launch, unfinished, slot)] = pixel;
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
