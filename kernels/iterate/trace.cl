// What a pixel carries besides z when a job has Traces. Other jobs get a program without any of it.
// Patterns and periods must look at every step, so they have a third program, in which OBSERVES.
#if !TRACED
#define IF_TRACED(code)
#else
#define IF_TRACED(code) code

// z^2 + c is conformal, so its derivative by the row follows from that by the column.
#define TANGENTS (QUADRATIC ? 1 : 2)
#define FOR_EACH_TANGENT _Pragma("unroll") for (int k = 0; k < TANGENTS; ++k)

typedef struct {
  Wide tangents[TANGENTS];  // The derivatives of z by the pixel's column and row.
#if OBSERVES
  float pattern;
  // A cycle's period is the time between its nearest passes by 0. `nearest` is a logarithm. It is
  // forgotten unless the orbit matches it within `patience` steps, which then doubles.
  float nearest;
  uint since_nearest, patience, period;
#endif
} Trace;

MS_FUNCTION Wide pixel_tangent(const Launch* launch, int k) {
  return as_wide(k == 0 ? (real2)(launch->across_x, launch->across_y) : (real2)(launch->down_x, launch->down_y),
                 launch->exponent);
}

MS_FUNCTION real2 c_tangent(const Launch* launch, int k) {
  return (real2)(launch->c_tangents[2 * k], launch->c_tangents[2 * k + 1]);
}

MS_FUNCTION Trace first_trace(bool extended, const Launch* launch) {
  Trace trace;
  FOR_EACH_TANGENT {
    const real2 tangent = launch->julia ? mantissa_of(pixel_tangent(launch, k)) : (real2)(0);
    trace.tangents[k] = normalised(extended, tangent, launch->exponent);
  }
#if OBSERVES
  trace.pattern = 0.0f;
  trace.nearest = NO_PASS;
  trace.since_nearest = trace.period = 0;
  trace.patience = 4;
#endif
  return trace;
}

// Takes note of a value of the orbit, before the step from it.
MS_FUNCTION void observe(bool extended, const Launch* launch, Trace* trace, Wide whole) {
#if OBSERVES
  if (launch->pattern != 0) {
    const float2 z = convert_float2(narrowed(extended, whole));
    trace->pattern = pattern_after(launch->pattern, launch->stripes, trace->pattern, z.x, z.y);
  }
  if (!launch->finds_period) return;
  const real size = fabs(whole.x) + fabs(whole.y);
  const int exponent = exponent_of(size);
  const float pass = (float)(exponent + whole.exponent) + (float)(size * power_of_two(-exponent));
  if (++trace->since_nearest > trace->patience) {
    trace->nearest = NO_PASS;
    trace->patience += min(trace->patience, 1u << 30);
  }
  if (pass <= trace->nearest + SAME_PASS) {
    trace->period = pass >= trace->nearest - SAME_PASS ? trace->since_nearest : 0;
    trace->nearest = pass;
    trace->since_nearest = 0;
  }
#endif
}

// Takes note of `steps` skipped values, for which the reference's stand in. They end just before
// step `end`.
MS_FUNCTION void observe_skipped(const Launch* launch, Trace* trace, const Tables* tables, int end, int steps) {
#if OBSERVES
  trace->since_nearest += steps;
  if (launch->pattern == 0) return;
  if (steps > PATTERN_MEMORY) trace->pattern = 0.0f;
  for (int back = min(steps, PATTERN_MEMORY); back > 0; --back) {
    const float2 z = convert_float2(*orbit_at(tables, end - back));
    trace->pattern = pattern_after(launch->pattern, launch->stripes, trace->pattern, z.x, z.y);
  }
#endif
}

// A pixel that is on a cycle runs on until it has the period too.
MS_FUNCTION bool awaits_period(const Launch* launch, const Trace* trace) {
#if OBSERVES
  return launch->finds_period && trace->since_nearest >= trace->period;
#else
  return false;
#endif
}

MS_FUNCTION void set_period(Trace* trace, int period) {
#if OBSERVES
  trace->period = period;
#endif
}

// Plain steps need tangents without an exponent.
MS_FUNCTION void narrow_tangents(bool extended, Trace* trace) {
  FOR_EACH_TANGENT trace->tangents[k] = as_wide(narrowed(extended, trace->tangents[k]), 0);
}

// Each of the next functions goes with one way of moving z, and takes the z from before the move.

MS_FUNCTION void trace_step(const Launch* launch, Trace* trace, int phase, real2 z) {
  observe(false, launch, trace, as_wide(z, 0));
  FOR_EACH_TANGENT {
    trace->tangents[k] = as_wide(step_tangent(phase, z, mantissa_of(trace->tangents[k]), c_tangent(launch, k)), 0);
  }
}

MS_FUNCTION void trace_plain_step(const Launch* launch, Trace* trace, int phase, real2 z, real2 reference,
                                  __global const real2* values) {
  observe(false, launch, trace, as_wide(reference + z, 0));
  FOR_EACH_TANGENT {
    const real2 tangent = mantissa_of(trace->tangents[k]);
    trace->tangents[k] = as_wide(plain_tangent(phase, z, reference, values, tangent, c_tangent(launch, k)), 0);
  }
}

MS_FUNCTION void trace_first_step(bool extended, const Launch* launch, Trace* trace, const Tables* tables,
                                  __global const Node* node, Wide whole, Wide z) {
  observe(extended, launch, trace, whole);
  FOR_EACH_TANGENT trace->tangents[k] = first_tangent(extended, tables, node, whole, z, trace->tangents[k]);
}

// The first step of a leaf that is not skipped still lacks its dc.
MS_FUNCTION void trace_into_leaf(bool extended, const Launch* launch, Trace* trace) {
  FOR_EACH_TANGENT trace->tangents[k] = as_wide(narrowed(extended, trace->tangents[k]) + c_tangent(launch, k), 0);
}

// A derivative has twice the second-order term that z has.
MS_FUNCTION void trace_skip(bool extended, const Launch* launch, Trace* trace, const Tables* tables,
                            __global const Node* node, Wide w) {
  const int length = LENGTH(node->links);
  observe_skipped(launch, trace, tables, node->start + length, length - 1);
  FOR_EACH_TANGENT {
    const Wide offset = launch->julia ? normalised(extended, (real2)(0), 0) : pixel_tangent(launch, k);
    trace->tangents[k] = across_node(extended, node, as_wide(2 * mantissa_of(w), w.exponent), trace->tangents[k], offset);
  }
}

// Makes a block of direct steps.
MS_FUNCTION real2 traced_block(const Launch* launch, Trace* trace, real2 z, real2 c) {
#if QUADRATIC && !OBSERVES
  real2 tangent = mantissa_of(trace->tangents[0]);
  z = block_with_tangent(z, c, &tangent, c_tangent(launch, 0));
  trace->tangents[0] = as_wide(tangent, 0);
  return z;
#else
  real x = z.x;
  real y = z.y;
  for (int step = 0; step < BLOCK; ++step) {
    trace_step(launch, trace, step % PHASES, (real2)(x, y));
    STEP(real, step % PHASES, x, y, c.x, c.y)
  }
  return (real2)(x, y);
#endif
}

// Writes the optional channels, for a pixel whose last value was z. Its tangents must be narrow.
MS_FUNCTION void store_trace(const Launch* launch CHANNEL_PARAMETERS, int2 pixel, long count, float norm,
                             const Trace* trace, real2 z) {
  const int exponent = exponent_of(larger_part(z.x, z.y));
  const bool escaped = count >= 0 && count <= launch->limit && exponent < EXPONENT_BIAS;
  const real scale = power_of_two(-exponent);
  const float2 unit = convert_float2(z * scale);
  const float2 across = convert_float2(mantissa_of(trace->tangents[0]) * scale);
#if QUADRATIC
  const float2 turn = (float2)(launch->down_over_across[0], launch->down_over_across[1]);
  const float2 down = (float2)(across.x * turn.x - across.y * turn.y, across.x * turn.y + across.y * turn.x);
#else
  const float2 down = convert_float2(mantissa_of(trace->tangents[1]) * scale);
#endif
  const Escape escape = {unit.x, unit.y, exponent, across.x, across.y, down.x, down.y};
  if (angles != 0) {
    const float turns = 0.5f * atan2pi(unit.y, unit.x);
    fill_block(launch, angles, pixel, !escaped ? 0.0f : turns < 0.0f ? turns + 1.0f : turns);
  }
  if (distances_x != 0) {
    const Distance distance = stored_distance(escape);
    fill_block(launch, distances_x, pixel, escaped ? distance.x : 0.0f);
    fill_block(launch, distances_y, pixel, escaped ? distance.y : 0.0f);
  }
#if OBSERVES
  if (patterns != 0) {
    const float pattern =
        stored_pattern(launch->pattern, launch->stripes, trace->pattern, escape, fraction_of(count, norm, 0));
    fill_block(launch, patterns, pixel, escaped ? pattern : 0.0f);
  }
  if (periods != 0) fill_block(launch, periods, pixel, escaped || awaits_period(launch, trace) ? 0.0f : trace->period);
#endif
}

#endif
