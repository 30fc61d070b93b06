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

MS_FUNCTION Wide across_node(bool extended, __global const Node* node, Wide w, Wide dc) {
  const real2 share = mantissa_of(w) * power_of_two(w.exponent - W_LIMIT(node->links));
  real2 bend = times(share, node->c + times(share, node->d));
  bend.x += 1;
  const Wide bent = as_wide(times(mantissa_of(w), bend), w.exponent);
  return wide_plus(extended, wide_times(as_wide(node->a, node->a_exponent), bent),
                   wide_times(as_wide(node->b, node->b_exponent), dc));
}

#endif
