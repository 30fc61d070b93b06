// The steps and skips of z^2 + c, tuned by hand. general.cl has the same names for other formulas.
#if QUADRATIC

// 2ab + c is computed as (a + a) b + c on a CPU, where the addition goes to an otherwise idle
// adder. Elsewhere it is (a b) 2 + c: NVIDIA's GPUs read only two registers a cycle, so a
// multiply-add of three registers would slow a step by 15%.
#if LANES == 16
#define TWICE_PRODUCT_PLUS(type, a, b, c) MULTIPLY_ADD(a + a, b, c)
#else
#define TWICE_PRODUCT_PLUS(type, a, b, c) MULTIPLY_ADD(a * b, (type)(2), c)
#endif

// z -> z^2 + c in four instructions, for scalars or vectors.
#define STEP(type, phase, x, y, cx, cy)        \
  {                                            \
    const type rest = MULTIPLY_ADD(-y, y, cx); \
    y = TWICE_PRODUCT_PLUS(type, x, y, cy);    \
    x = MULTIPLY_ADD(x, x, rest);              \
  }

#define BLOCK_OF_STEPS(type, x, y, cx, cy) \
  TIMES_16(STEP(type, 0, x, y, cx, cy) STEP(type, 0, x, y, cx, cy))

// Negative inside the main cardioid, and inside the period-2 bulb.
#define CARDIOID(x, y) \
  (NORM(x - 0.25f, y) * (NORM(x - 0.25f, y) + (x - 0.25f)) - 0.25f * (y) * (y))
#define BULB(x, y) (NORM(x + 1.0f, y) - 0.0625f)

typedef struct {
  int4 links;
  real2 z, a, b;
  real2 c, d;  // For a w in units of its limit.
  int z_exponent, a_exponent, b_exponent;
  int start, orbit_end;
} Node;

// A node's limit on w is this many bits below where |z| / |Z| could reach a half.
#define W_MARGIN 5

MS_FUNCTION int phase_of(__global const Node* node) { return 0; }

// z -> z (2 Z + z) + dc
MS_FUNCTION real2 plain_step(int phase, real2 z, real2 reference, __global const real2* values, real2 dc) {
  const real2 sum = MULTIPLY_ADD((real2)(2), reference, z);
  return (real2)(MULTIPLY_ADD(z.x, sum.x, MULTIPLY_ADD(-z.y, sum.y, dc.x)),
                 MULTIPLY_ADD(z.x, sum.y, MULTIPLY_ADD(z.y, sum.x, dc.y)));
}

MS_FUNCTION bool should_rebase(bool extended, Wide reference, Wide whole, Wide z) {
  return magnitude(extended, whole) < magnitude(extended, z);
}

MS_FUNCTION Wide first_step(bool extended, const Tables* tables, __global const Node* node, Wide whole, Wide z) {
  const Wide w = wide_times(z, wide_plus(extended, as_wide(node->z, node->z_exponent), whole));
  return normalised(extended, mantissa_of(w), w.exponent);
}

// Takes `moved` across the node, with the higher-order terms of w. For a pixel, the two are equal.
MS_FUNCTION Wide across_node(bool extended, __global const Node* node, Wide w, Wide moved, Wide dc) {
  const real2 share = mantissa_of(w) * power_of_two(w.exponent - W_LIMIT(node->links));
  real2 bend = times(share, node->c + times(share, node->d));
  bend.x += 1;
  const Wide bent = as_wide(times(mantissa_of(moved), bend), moved.exponent);
  return wide_plus(extended, wide_times(as_wide(node->a, node->a_exponent), bent),
                   wide_times(as_wide(node->b, node->b_exponent), dc));
}

#if TRACED
// Each of these multiplies a derivative of z by 2z, and adds that of c.
MS_FUNCTION real2 step_tangent(int phase, real2 z, real2 tangent, real2 dc) { return times_plus(z + z, tangent, dc); }

MS_FUNCTION real2 plain_tangent(int phase, real2 z, real2 reference, __global const real2* values, real2 tangent,
                                real2 dc) {
  return step_tangent(phase, reference + z, tangent, dc);
}

MS_FUNCTION Wide first_tangent(bool extended, const Tables* tables, __global const Node* node, Wide whole, Wide z,
                               Wide tangent) {
  return normalised(extended, times(2 * mantissa_of(whole), mantissa_of(tangent)), whole.exponent + tangent.exponent);
}

// The block iterates 2z, which saves doubling z for the derivative at each step.
MS_FUNCTION real2 block_with_tangent(real2 z, real2 c, real2* tangent, real2 dc) {
  const real2 scaled_c = c * (real2)(4, 2);
  real2 twice = z + z;
#define STEP_WITH_TANGENT                                                                         \
  *tangent = times_plus(twice, *tangent, dc);                                                     \
  twice = (real2)(0.5f * MULTIPLY_ADD(twice.x, twice.x, MULTIPLY_ADD(-twice.y, twice.y, scaled_c.x)), \
                  MULTIPLY_ADD(twice.x, twice.y, scaled_c.y));
  TIMES_16(STEP_WITH_TANGENT STEP_WITH_TANGENT)
  return twice * (real)0.5f;
}
#endif

#endif
