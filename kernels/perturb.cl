// Perturbation: each pixel follows its difference z from a reference orbit Z. It skips along the
// nodes of src/fractal/skip_tree.h while it can, and takes plain steps where it cannot.

// A pixel is taken to be on a cycle if its values at two rebases agree to this many bits.
#define CYCLE_BITS (DOUBLES ? 30 : 20)
// While |z|^2 is above this, a skip is too unlikely to be worth searching the tree for. It is also
// so large that a step cannot make z underflow.
#define TOO_LARGE_TO_SKIP (1.0f / (1 << (DEGREE <= 8 ? 10 : 80 / DEGREE)))
// What a skip costs, in plain steps.
#define SKIP_COST 8
#define HANDED_OFF (-1)

CHECK_SIZE(Node, sizeof(Node) == NODE_BYTES);

typedef struct {
  long steps;
  Wide z;  // The difference from the reference; after a hand-off, the whole value.
  // For cycle detection: the whole value at the last rebase whose number was a power of two. After
  // a hand-off, blocks of steps take the place of rebases.
  Wide saved;
  int saved_phase;
  int node;
  uint rebases;  // How many so far; after a hand-off, it counts blocks of steps instead.
} Pixel;
CHECK_SIZE(Pixel, sizeof(Pixel) <= STATE_BYTES);

typedef struct {
  Tables tables;
  __global const Node* nodes;
  Wide dc;
  int budget;
  long count;  // COUNT_PENDING until the pixel is finished.
  float norm;
} Walk;

// Restarts the pixel at the beginning of its phase's orbit, where Z = 0, with its whole value Z + z as the
// new difference. The difference thus never stays larger than the whole value, which prevents
// glitches. Cycles are detected here too.
MS_FUNCTION void rebase(bool extended, const Launch* launch, Pixel* pixel, Walk* walk, int phase, Wide whole) {
  const Wide change =
      wide_plus(extended, whole, as_wide(-mantissa_of(pixel->saved), pixel->saved.exponent));
  const bool same = larger_part(change.x, change.y) == 0 ||
                    magnitude(extended, change) < magnitude(extended, whole) - CYCLE_BITS;
  const bool comparable = pixel->rebases != 0 && (PHASES == 1 || phase == pixel->saved_phase);
  if (same && comparable && launch->shortcuts) walk->count = COUNT_INSIDE;
  if ((pixel->rebases & (pixel->rebases + 1)) == 0) {
    pixel->saved = whole;
    pixel->saved_phase = phase;
  }
  ++pixel->rebases;
  pixel->z = whole;
  pixel->node = PHASES == 1 ? 0 : walk->tables.roots[phase];
}

MS_FUNCTION void hand_off(Pixel* pixel, real2 whole) {
  pixel->z = pixel->saved = as_wide(whole, 0);
  pixel->node = HANDED_OFF;
  pixel->rebases = 0;
}

MS_FUNCTION bool has_escaped(const Pixel* pixel, Walk* walk, real2 whole) {
  if (NORM(whole.x, whole.y) <= ESCAPE_NORM) return false;
  walk->count = pixel->steps;
  walk->norm = (float)SIZE(whole.x, whole.y);
  return true;
}

MS_FUNCTION bool is_walking(const Launch* launch, const Pixel* pixel, const Walk* walk) {
  return walk->count == COUNT_PENDING && pixel->node != HANDED_OFF && walk->budget > 0 &&
         pixel->steps <= launch->limit;
}

// Takes the longest valid node that starts at the pixel's step, unless the pixel escapes, rebases
// or is handed off there. Returns true only if no node is valid: the pixel has then made the first
// step of a leaf, and the caller must make the rest as plain steps.
MS_FUNCTION bool skip(bool extended, const Launch* launch, Pixel* pixel, Walk* walk) {
  __global const Node* node = walk->nodes + pixel->node;
  const Wide reference = as_wide(node->z, node->z_exponent);
  const Wide whole = wide_plus(extended, reference, pixel->z);
  const real2 plain = narrowed(extended, whole);
  walk->budget -= SKIP_COST;
  if (has_escaped(pixel, walk, plain)) return false;
  if (magnitude(extended, pixel->z) >= exponent_of(launch->handoff)) {
    hand_off(pixel, plain);
    return false;
  }
  if (node->length == 0 || should_rebase(extended, reference, whole, pixel->z)) {
    rebase(extended, launch, pixel, walk, phase_of(node), whole);
    return false;
  }

  const Wide w = first_step(extended, &walk->tables, node, whole, pixel->z, walk->dc);
  const int w_size = magnitude(extended, w);
  for (const int leaf = node->leaf; w_size >= node->w_limit || launch->dc_exponent >= node->dc_limit;
       ++node, ++pixel->node, --walk->budget) {
    if (pixel->node != leaf) continue;
    pixel->z = w;
    ++pixel->steps;
    return true;
  }
  pixel->z = across_node(extended, node, w, walk->dc);
  pixel->steps += node->length;
  pixel->node = node->next;
  return false;
}

// Makes the rest of a leaf's steps, for jobs that use the hand-off. Under z^2 + c, a z below the
// hand-off threshold cannot escape within four steps, so it is tested only every fourth step.
// Doubles have enough spare bits for a rebase to wait until the leaf's end.
MS_FUNCTION void cross_leaf(bool extended, const Launch* launch, Pixel* pixel, Walk* walk) {
  __global const Node* leaf = walk->nodes + pixel->node;
  __global const real2* orbit = walk->tables.orbit + (leaf->start + 1) * VALUES_PER_STEP;
  const real2 dc = narrowed(extended, walk->dc);
  const int steps = leaf->length - 1;
  real2 z = narrowed(extended, pixel->z);
  int step = 0;
  while (QUADRATIC && step + 4 <= steps && larger_part(z.x, z.y) < launch->handoff) {
    TIMES_4(z = plain_step(0, z, orbit[step], orbit, dc); ++step;)
  }
  for (int phase = phase_of(leaf); step < steps && larger_part(z.x, z.y) < launch->handoff; ++step) {
    __global const real2* values = orbit + step * VALUES_PER_STEP;
    phase = NEXT_PHASE(phase);
    z = plain_step(phase, z, *values, values, dc);
  }
  pixel->steps += step;
  walk->budget -= step;
  if (step < steps) {
    const real2 whole = orbit[step * VALUES_PER_STEP] + z;
    if (!has_escaped(pixel, walk, whole)) hand_off(pixel, whole);
  } else {
    pixel->z = normalised(extended, z, 0);
    ++pixel->node;
  }
}

// Makes plain steps for jobs without the hand-off, testing each for an escape or a rebase. The loop
// goes on across leaves and rebases for as long as z is too large to skip.
MS_FUNCTION void step_with_tests(bool extended, const Launch* launch, Pixel* pixel, Walk* walk) {
  const real2 dc = narrowed(extended, walk->dc);
  real2 z = narrowed(extended, pixel->z);
  int index = walk->nodes[pixel->node].start + 1;
  int end = index - 1 + walk->nodes[pixel->node].length;
  int phase = phase_of(walk->nodes + pixel->node);
  ++pixel->node;
  for (;; ++index, ++pixel->steps, --walk->budget) {
    phase = NEXT_PHASE(phase);
    real2 reference = walk->tables.orbit[index * VALUES_PER_STEP];
    const real2 whole = reference + z;
    const real whole_norm = NORM(whole.x, whole.y);
    if (has_escaped(pixel, walk, whole)) return;
    real norm = NORM(z.x, z.y);
    if (whole_norm < REBASE_RATIO * REBASE_RATIO * norm) {
      rebase(extended, launch, pixel, walk, phase, normalised(extended, whole, 0));
      z = whole;
      norm = whole_norm;
      reference = (real2)(0);
      index = end = PHASES == 1 ? 0 : walk->nodes[pixel->node].start;
    }
    if (index == end) {
      pixel->node = norm > TOO_LARGE_TO_SKIP ? walk->nodes[pixel->node].leaf : pixel->node;
      const int length = walk->nodes[pixel->node].length;
      if (norm <= TOO_LARGE_TO_SKIP || length == 0 || !is_walking(launch, pixel, walk)) break;
      end += length;
      ++pixel->node;
    }
    z = plain_step(phase, z, reference, walk->tables.orbit + index * VALUES_PER_STEP, dc);
  }
  pixel->z = normalised(extended, z, 0);
}

MS_FUNCTION void finish_directly(const Launch* launch, Pixel* pixel, Walk* walk, real2 c) {
  Point z = {pixel->z.x, pixel->z.y, pixel->saved.x, pixel->saved.y};
  // Blocks begin with the first phase.
  const int phase = PHASES == 1 ? 0 : pixel->steps % PHASES;
  if (phase != 0) {
    const int steps = steps_to_escape(&z, c, phase, PHASES - phase, &walk->norm);
    if (steps != 0) {
      walk->count = pixel->steps + steps;
      return;
    }
    pixel->steps += PHASES - phase;
    z.saved_x = z.x;
    z.saved_y = z.y;
  }
  const int blocks =
      (int)clamp(launch->limit - pixel->steps + BLOCK, 0L, 4L * max(walk->budget, 0)) / BLOCK;
  const int steps = run_blocks(&z, c, pixel->rebases, blocks, true,
                               launch->shortcuts ? launch->cycle_tolerance : 0, &walk->norm);
  walk->count = steps < 0 ? steps : pixel->steps + steps;
  pixel->steps += blocks * BLOCK;
  pixel->rebases += blocks;
  pixel->z = as_wide((real2)(z.x, z.y), 0);
  pixel->saved = as_wide((real2)(z.saved_x, z.saved_y), 0);
}

#define PERTURB_PARAMETERS \
  LAUNCH_PARAMETERS, __global Pixel *states, __global const real2 *orbit, __global const Node *nodes, \
      __global const WideParts *start_values, __global const int *roots
#define PERTURB_ARGUMENTS LAUNCH_ARGUMENTS, states, orbit, nodes, start_values, roots

MS_FUNCTION void perturb(bool extended, PERTURB_PARAMETERS) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  if (column >= launch.columns || row >= launch.rows) return;
  const int2 place = pixel_of(&launch, column, row);
  const Wide offset = normalised(extended, point_of(&launch, place), launch.exponent);
  const Wide zero = normalised(extended, (real2)(0), 0);

  Walk walk = {{orbit, start_values, roots}, nodes, zero, launch.budget, COUNT_PENDING, 0.0f};
  Pixel pixel = {0, zero, zero, 0, launch.first_node, 0};
  if (launch.julia) {
    pixel.z = offset;
  } else {
    walk.dc = offset;
  }
  if (launch.done != 0) {
    if (counts[index_of(&launch, place)] != COUNT_PENDING) return;
    pixel = states[row * launch.columns + column];
  }

  while (is_walking(&launch, &pixel, &walk)) {
    bool in_leaf = false;
    while (!in_leaf && is_walking(&launch, &pixel, &walk)) in_leaf = skip(extended, &launch, &pixel, &walk);
    if (!in_leaf) break;
    if (DOUBLES && launch.handoff < 1) {
      cross_leaf(extended, &launch, &pixel, &walk);
    } else {
      step_with_tests(extended, &launch, &pixel, &walk);
    }
  }
  if (DOUBLES && pixel.node == HANDED_OFF) {
    finish_directly(&launch, &pixel, &walk, (real2)(launch.c_x, launch.c_y) + narrowed(extended, walk.dc));
  }

  if (walk.count == COUNT_PENDING && pixel.steps > launch.limit) walk.count = COUNT_AT_LIMIT;
  if (walk.count == COUNT_PENDING) {
    states[row * launch.columns + column] = pixel;
    *unfinished = launch.unfinished_before + 1;
  }
  store(&launch CHANNEL_ARGUMENTS, place, walk.count, walk.norm);
}

// The launch is counted last, because counting it first makes the loop 8% slower on NVIDIA's GPUs.
__kernel void perturbed(LAUNCH_COUNTER, PERTURB_PARAMETERS) {
  perturb(false, PERTURB_ARGUMENTS);
  COUNT_LAUNCH;
}

__kernel void perturbed_extended(LAUNCH_COUNTER, PERTURB_PARAMETERS) {
  perturb(true, PERTURB_ARGUMENTS);
  COUNT_LAUNCH;
}
