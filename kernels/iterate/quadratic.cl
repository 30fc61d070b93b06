// The steps and skips of z^2 + c, tuned by hand. general.cl has the same names for other formulas.
#if QUADRATIC

// 2ab + c is computed as (a + a) b + c on a CPU, where the addition goes to an otherwise idle
// adder. Elsewhere it is (a b) 2 + c: NVIDIA's GPUs read only two registers a cycle, so a
// multiply-add of three registers would slow a step by 15%.
#if PAIRED
#define TWICE_PRODUCT_PLUS(type, a, b, c) PRODUCT_PLUS(type, TWICE(type, a), b, c)
#elif LANES == 16
#define TWICE_PRODUCT_PLUS(type, a, b, c) MULTIPLY_ADD(a + a, b, c)
#else
#define TWICE_PRODUCT_PLUS(type, a, b, c) MULTIPLY_ADD(a * b, (type)(2), c)
#endif

// z -> z^2 + c, which takes four instructions without pairs.
#define STEP(type, phase, x, y, cx, cy)                            \
  {                                                                \
    const type rest = PRODUCT_PLUS(type, NEGATED(type, y), y, cx); \
    y = TWICE_PRODUCT_PLUS(type, x, y, cy);                        \
    x = PRODUCT_PLUS(type, x, x, rest);                            \
  }

#define UNROLLED_BLOCK(type, x, y, cx, cy) TIMES_16(STEP(type, 0, x, y, cx, cy) STEP(type, 0, x, y, cx, cy))

// Whether x + iy is in the main cardioid, and whether it is in the period-2 bulb.
#define DEFINE_COMPONENTS(type, Truth)                                                              \
  MS_FUNCTION Truth type##_in_cardioid(type x, type y) {                                            \
    const type from_cusp = SUM(type, x, NUMBER(type, -0.25f));                                      \
    const type square = PRODUCT(type, y, y);                                                        \
    const type norm = PRODUCT_PLUS(type, from_cusp, from_cusp, square);                             \
    const type bound = PRODUCT(type, square, NUMBER(type, -0.25f));                                 \
    return ROUNDED(PRODUCT_PLUS(type, norm, SUM(type, norm, from_cusp), bound)) < 0;                \
  }                                                                                                 \
  MS_FUNCTION Truth type##_in_bulb(type x, type y) {                                                \
    const type from_centre = SUM(type, x, NUMBER(type, 1.0f));                                      \
    const type norm = PRODUCT_PLUS(type, from_centre, from_centre, PRODUCT(type, y, y));            \
    return ROUNDED(SUM(type, norm, NUMBER(type, -0.0625f))) < 0;                                    \
  }
DEFINE_COMPONENTS(Number, bool)
#if LANES == 16
DEFINE_COMPONENTS(Number16, Mask)
#endif

// The period of c if it lies in one of those two, and otherwise 0.
MS_FUNCTION int evident_period(Complex c) {
  return Number_in_cardioid(RE(c), IM(c)) ? 1 : Number_in_bulb(RE(c), IM(c)) ? 2 : 0;
}

typedef QuadraticNode Node;

MS_FUNCTION int phase_of(__global const Node* node) { return 0; }
MS_FUNCTION int2 unfolded_limits(__global const Node* node) { return node->links.xy; }

// z -> z (2 Z + z) + dc
MS_FUNCTION Complex plain_step(int phase, Complex z, const Values* values, Complex dc) {
  const Complex reference = values->first;
  const Complex sum = (Complex)(SUM(Number, 2 * RE(reference), RE(z)), SUM(Number, 2 * IM(reference), IM(z)));
  return times_plus(z, sum, dc);
}

MS_FUNCTION bool should_rebase(bool extended, Wide reference, Wide whole, Wide z) {
  return magnitude(extended, whole) < magnitude(extended, z);
}

MS_FUNCTION Wide first_step(bool extended, const Tables* tables, __global const Node* node, Wide z) {
  const Wide w = wide_times(z, unnormalised_plus(extended, as_wide(2 * node->z, node->z_exponent), z));
  return normalised(extended, mantissa_of(w), w.exponent);
}

// Takes `moved` across the node, with the higher-order terms of w. For a pixel, the two are equal.
MS_FUNCTION Wide across_node(bool extended, __global const Node* node, Wide w, Wide moved, Wide dc) {
  const Complex share = mantissa_of(w) * power_of_two(w.exponent - W_LIMIT(node->links));
  const Complex factor = times_plus(share, times_plus(share, node->ad, node->ac), node->a);
  return wide_plus(extended, wide_times(as_wide(factor, node->a_exponent), moved),
                   wide_times(as_wide(node->b, node->b_exponent), dc));
}

#if TRACED
// Each of these multiplies a derivative of z by 2z, and adds that of c.
MS_FUNCTION Complex step_tangent(int phase, Complex z, Complex tangent, Complex dc) { return times_plus(z + z, tangent, dc); }

MS_FUNCTION Complex plain_tangent(int phase, Complex z, const Values* values, Complex tangent, Complex dc) {
  return step_tangent(phase, plus(values->first, z), tangent, dc);
}

MS_FUNCTION Wide first_tangent(bool extended, const Tables* tables, __global const Node* node, Wide whole, Wide z,
                               Wide tangent) {
  return normalised(extended, times(2 * mantissa_of(whole), mantissa_of(tangent)), whole.exponent + tangent.exponent);
}

#if !PAIRED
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

#endif
