// The steps and skips of any formula. The macros that end in STEP, STEPS or TANGENT are written by
// src/engine/opencl/formula_source.cpp. Those without parameters use the variables around them.
#if !QUADRATIC

// |X + x| - |X|, without cancellation.
MS_FUNCTION real diffabs(real value, real delta) {
  const real outward = copysign((real)(1), value) * delta;
  return fmax(outward, -2 * fabs(value) - outward);
}

typedef struct {
  real4 a, along_x, along_y, b;  // Matrices, row by row.
  int4 links;
  real2 z;
  int z_exponent, a_exponent, b_exponent;
  int bend_exponent;  // That of along_x and along_y, less a_exponent.
  int start, orbit_end, phase, first_value;
} Node;

#define W_MARGIN 9

MS_FUNCTION int phase_of(__global const Node* node) { return PHASES == 1 ? 0 : node->phase; }

// `reference` is values[0], which the caller has loaded already.
MS_FUNCTION real2 plain_step(int phase, real2 z, real2 reference, __global const real2* values, real2 dc) {
  PLAIN_STEP
  return z;
}

// Without a rebase, a step of degree d magnifies rounding by (1 + |z| / |whole|)^(d - 1). So higher
// degrees rebase sooner.
MS_FUNCTION bool should_rebase(bool extended, Wide reference, Wide whole, Wide z) {
  const real2 scaled = narrowed(extended, as_wide(mantissa_of(z), z.exponent - whole.exponent));
  return larger_part(whole.x, whole.y) < REBASE_RATIO * larger_part(scaled.x, scaled.y) &&
         larger_part(reference.x, reference.y) != 0;
}

// A reference value over 2^scale in .xy, and over 2^(scale + unit_exponent) in .zw.
MS_FUNCTION real4 scaled_value(__global const WideParts* value, int scale, int unit_exponent) {
  const int x = value->x_exponent - scale;
  const int y = value->y_exponent - scale;
  return (real4)(value->x * power_of_two(x), value->y * power_of_two(y),
                 value->x * power_of_two(x - unit_exponent), value->y * power_of_two(y - unit_exponent));
}

// A phase is homogeneous, so an extended step is made with the larger of Z and z scaled to about 1.
// The difference keeps its own mantissa, in units of 2^unit_exponent. The floor on the scale keeps
// the products of exponents within an int.
#define PREPARE_SCALED_STEP                                                                  \
  __global const WideParts* values = tables->start_values + node->first_value;               \
  const int scale = max(max(node->z_exponent, difference.exponent), -(1 << 25));             \
  const int unit_exponent = difference.exponent - scale;                                     \
  const real unit = power_of_two(unit_exponent)

MS_FUNCTION Wide first_step(bool extended, const Tables* tables, __global const Node* node, Wide whole,
                            Wide difference) {
  const int phase = phase_of(node);
  real2 z = mantissa_of(difference);
  if (!extended) return as_wide(plain_step(phase, z, node->z, orbit_at(tables, node->start), (real2)(0)), 0);
  PREPARE_SCALED_STEP;
  SCALED_STEP
  return normalised(true, z, scale * phase_degrees[phase] + unit_exponent);
}

// matrix * 2^exponent * w
MS_FUNCTION Wide transformed(bool extended, real4 matrix, int exponent, Wide w) {
  const real2 product = matrix.xz * w.x + matrix.yw * w.y;
  return extended ? normalised(true, product, exponent + w.exponent)
                  : as_wide(product * power_of_two(exponent), 0);
}

MS_FUNCTION Wide across_node(bool extended, __global const Node* node, Wide w, Wide moved, Wide offset) {
  const real2 bend = mantissa_of(w) * power_of_two(node->bend_exponent + w.exponent);
  const real4 matrix = node->a + node->along_x * bend.x + node->along_y * bend.y;
  return wide_plus(extended, transformed(extended, matrix, node->a_exponent, moved),
                   transformed(extended, node->b, node->b_exponent, offset));
}

#if TRACED
MS_FUNCTION real flipped_by(real x, real sign) { return sign < 0 ? -x : x; }

MS_FUNCTION real2 step_tangent(int phase, real2 z, real2 tangent, real2 dc) {
  STEP_TANGENT
  return tangent;
}

MS_FUNCTION real2 plain_tangent(int phase, real2 z, real2 reference, __global const real2* values, real2 tangent,
                                real2 dc) {
  PLAIN_TANGENT
  return tangent;
}

MS_FUNCTION Wide first_tangent(bool extended, const Tables* tables, __global const Node* node, Wide whole,
                               Wide difference, Wide before) {
  const int phase = phase_of(node);
  const real2 z = mantissa_of(difference);
  real2 tangent = mantissa_of(before);
  if (!extended) return as_wide(plain_tangent(phase, z, node->z, orbit_at(tables, node->start), tangent, (real2)(0)), 0);
  PREPARE_SCALED_STEP;
  SCALED_TANGENT
  return normalised(true, tangent, scale * (phase_degrees[phase] - 1) + before.exponent);
}
#endif

#endif
