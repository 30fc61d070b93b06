// Complex numbers with an exponent of their own. `extended` is a constant wherever these are
// inlined; when it is false the exponent is always 0, and costs nothing.

#define ZERO_EXPONENT (-(1 << 29))

#if DOUBLES
#define EXPONENT_BIAS 1023
MS_FUNCTION int exponent_of(real x) { return (int)(as_long(x) >> 52) - EXPONENT_BIAS; }
MS_FUNCTION real with_exponent_field(int field) { return as_double((long)field << 52); }
#else
#define EXPONENT_BIAS 127
MS_FUNCTION int exponent_of(real x) { return (as_int(x) >> 23) - EXPONENT_BIAS; }
MS_FUNCTION real with_exponent_field(int field) { return as_float(field << 23); }
#endif
MS_FUNCTION real power_of_two(int n) { return with_exponent_field(clamp(n + EXPONENT_BIAS, 0, 2 * EXPONENT_BIAS)); }
// The same, for an n that cannot be too high.
MS_FUNCTION real small_power_of_two(int n) { return with_exponent_field(max(n + EXPONENT_BIAS, 0)); }

typedef struct {
  Number x, y;
  int exponent;
} Wide;

MS_FUNCTION Wide as_wide(Complex mantissa, int exponent) {
  const Wide number = {RE(mantissa), IM(mantissa), exponent};
  return number;
}

MS_FUNCTION Complex mantissa_of(Wide a) { return (Complex)(a.x, a.y); }

MS_FUNCTION Wide normalised(bool extended, Complex mantissa, int exponent) {
  if (!extended) return as_wide(mantissa, 0);
  const int shift = exponent_of(larger_part(mantissa));
  return as_wide(mantissa * with_exponent_field(EXPONENT_BIAS - shift),
                 shift == -EXPONENT_BIAS ? ZERO_EXPONENT : max(exponent + shift, ZERO_EXPONENT));
}

MS_FUNCTION Complex narrowed(bool extended, Wide a) {
  return extended ? mantissa_of(a) * power_of_two(a.exponent) : mantissa_of(a);
}

// The product is not normalised; the wide_plus() that usually follows does that.
MS_FUNCTION Wide wide_times(Wide a, Wide b) {
  return as_wide(times(mantissa_of(a), mantissa_of(b)), a.exponent + b.exponent);
}

MS_FUNCTION Wide unnormalised_plus(bool extended, Wide a, Wide b) {
  if (!extended) return as_wide(plus(mantissa_of(a), mantissa_of(b)), 0);
  const int top = max(a.exponent, b.exponent);
  const real a_scale = small_power_of_two(a.exponent - top);
  const real b_scale = small_power_of_two(b.exponent - top);
  return as_wide((Complex)(SUM(Number, a.x * a_scale, b.x * b_scale), SUM(Number, a.y * a_scale, b.y * b_scale)), top);
}

MS_FUNCTION Wide wide_plus(bool extended, Wide a, Wide b) {
  const Wide sum = unnormalised_plus(extended, a, b);
  return normalised(extended, mantissa_of(sum), sum.exponent);
}

// floor(log2) of the larger part of a normalised number.
MS_FUNCTION int magnitude(bool extended, Wide a) {
  return extended ? a.exponent : exponent_of(larger_part(mantissa_of(a)));
}

// The reference's values for one step.
typedef struct {
  Complex of[VALUES_PER_STEP];
} Step;

// Those values as a pixel has them. A GPU's lanes are at different steps, which makes each load cost
// about as much as a step, so two values are fetched as one. More would take too many registers.
typedef struct {
  Complex first, second;
  __global const Step* all;
} Values;

MS_FUNCTION Values fetched(__global const Step* step) {
#if VALUES_PER_STEP == 2
  const Matrix both = *(__global const Matrix*)step;
  const Values values = {both.lo, both.hi, step};
#else
  const Values values = {step->of[0], COMPLEX_ZERO, step};
#endif
  return values;
}

MS_FUNCTION Complex value_at(const Values* values, int index) {
  return index == 0 ? values->first : VALUES_PER_STEP == 2 ? values->second : values->all->of[index];
}

// The parts of a Reference besides its nodes; see src/fractal/orbit/reference.h.
typedef struct {
  __global const Step *orbit_0, *orbit_1, *orbit_2;
  int steps_per_buffer;
  __global const WideParts* start_values;
  __global const Root* roots;
} Tables;

// A long orbit is split over three buffers. They overlap, so that a whole leaf or block of steps
// can be read onward from the pointer that this returns.
MS_FUNCTION __global const Step* orbit_at(const Tables* tables, int step) {
  const int later = step - tables->steps_per_buffer;
  if (later < 0) return tables->orbit_0 + step;
  const int latest = later - tables->steps_per_buffer;
  return (latest < 0 ? tables->orbit_1 : tables->orbit_2) + (latest < 0 ? later : latest);
}
