// The steps and skips of any formula. The macros that end in STEP or TANGENT are written by
// src/engine/opencl/program_source.cpp. Those without parameters use the variables around them.
#if !QUADRATIC

// |X + x| - |X|, without cancellation.
MS_FUNCTION Number diffabs(Number value, Number delta) {
#if PAIRED
  const real sign = copysign((real)(1), ROUNDED(value));
  const Number outward = sign * delta;
  const Number whole = SUM(Number, sign * value, outward);
  return ROUNDED(whole) < 0 ? -SUM(Number, sign * value, whole) : outward;
#else
#if DOUBLES
  const real outward = as_double(as_long(delta) ^ (as_long(value) & LONG_MIN));
#else
  const real outward = as_float(as_int(delta) ^ (as_int(value) & INT_MIN));
#endif
  return fmax(outward, -2 * fabs(value) - outward);
#endif
}

typedef GeneralNode Node;

MS_FUNCTION int phase_of(__global const Node* node) { return PHASES == 1 ? 0 : node->phase; }
MS_FUNCTION int2 unfolded_limits(__global const Node* node) { return (int2)(node->unfolded_w_limit, node->unfolded_dc_limit); }

MS_FUNCTION Complex plain_step(int phase, Complex z, const Values* values, Complex dc) {
  PLAIN_STEP
  return z;
}

// Without a rebase, a step of degree d magnifies rounding by (1 + |z| / |whole|)^(d - 1). So higher
// degrees rebase sooner.
MS_FUNCTION bool should_rebase(bool extended, Wide reference, Wide whole, Wide z) {
  const Complex scaled = narrowed(extended, as_wide(mantissa_of(z), z.exponent - whole.exponent));
  return larger_part(mantissa_of(whole)) < REBASE_RATIO * larger_part(scaled) && larger_part(mantissa_of(reference)) != 0;
}

// A reference value over 2^scale.
MS_FUNCTION Complex scaled_value(__global const WideParts* value, int scale) {
  return (Complex)(value->x * power_of_two(value->x_exponent - scale), value->y * power_of_two(value->y_exponent - scale));
}

// A phase is homogeneous, so an extended step is made with the larger of Z and z scaled to about 1.
// The difference keeps its own mantissa, in units of 2^unit_exponent. The floor on the scale keeps
// the products of exponents within an int.
#define PREPARE_SCALED_STEP                                                                  \
  __global const WideParts* values = tables->start_values + node->first_value;               \
  const int scale = max(max(node->z_exponent, difference.exponent), -(1 << 25));             \
  const int unit_exponent = difference.exponent - scale;                                     \
  const Number unit = NUMBER(Number, power_of_two(unit_exponent))

MS_FUNCTION Wide first_step(bool extended, const Tables* tables, __global const Node* node, Wide difference) {
  const int phase = phase_of(node);
  Complex z = mantissa_of(difference);
  if (!extended) {
    const Values plain = fetched(orbit_at(tables, node->start));
    return as_wide(plain_step(phase, z, &plain, COMPLEX_ZERO), 0);
  }
  PREPARE_SCALED_STEP;
  SCALED_STEP
  return normalised(true, z, scale * phase_degrees[phase] + unit_exponent);
}

MS_FUNCTION Number row_times(Complex row, Complex w) { return PRODUCT_PLUS(Number, RE(row), RE(w), PRODUCT(Number, IM(row), IM(w))); }

// matrix * 2^exponent * w, not normalised.
MS_FUNCTION Wide transformed(bool extended, Matrix matrix, int exponent, Wide w) {
  const Complex product = (Complex)(row_times(RE(matrix), mantissa_of(w)), row_times(IM(matrix), mantissa_of(w)));
  return extended ? as_wide(product, exponent + w.exponent) : as_wide(product * power_of_two(exponent), 0);
}

MS_FUNCTION Wide across_node(bool extended, __global const Node* node, Wide w, Wide moved, Wide offset) {
  // The higher terms are so small that they need no pairs.
  const real2 share = rounded(mantissa_of(w)) * power_of_two(w.exponent - W_LIMIT(node->links));
  const real4 bend = (node->along_xx * share.x + node->along_x) * share.x + (node->along_yy * share.y + node->along_y) * share.y;
  const Matrix change = (Matrix)(NUMBER(Number, bend.x), NUMBER(Number, bend.y), NUMBER(Number, bend.z), NUMBER(Number, bend.w));
  const Matrix matrix = (Matrix)(plus(RE(node->a), RE(change)), plus(IM(node->a), IM(change)));
  return wide_plus(extended, transformed(extended, matrix, node->a_exponent, moved),
                   transformed(extended, node->b, node->b_exponent, offset));
}

#if TRACED
MS_FUNCTION Number flipped_by(Number x, Number sign) { return ROUNDED(sign) < 0 ? -x : x; }

MS_FUNCTION Complex step_tangent(int phase, Complex z, Complex tangent, Complex dc) {
  STEP_TANGENT
  return tangent;
}

MS_FUNCTION Complex plain_tangent(int phase, Complex z, const Values* values, Complex tangent, Complex dc) {
  PLAIN_TANGENT
  return tangent;
}

MS_FUNCTION Wide first_tangent(bool extended, const Tables* tables, __global const Node* node, Wide whole,
                               Wide difference, Wide before) {
  const int phase = phase_of(node);
  const Complex z = mantissa_of(difference);
  Complex tangent = mantissa_of(before);
  if (!extended) {
    const Values plain = fetched(orbit_at(tables, node->start));
    return as_wide(plain_tangent(phase, z, &plain, tangent, COMPLEX_ZERO), 0);
  }
  PREPARE_SCALED_STEP;
  SCALED_TANGENT
  return normalised(true, tangent, scale * (phase_degrees[phase] - 1) + before.exponent);
}
#endif

#endif
