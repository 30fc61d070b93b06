// What a pixel carries besides z when a job has Traces. Other jobs get a program without any of it.
// Patterns and periods must look at every step, so they have a third program, in which OBSERVES.
#if !TRACED
#define IF_TRACED(code)
#else
#define IF_TRACED(code) code

// z^2 + c is conformal, so its derivative by the row follows from that by the column.
#define TANGENTS (QUADRATIC ? 1 : 2)
#define FOR_EACH_TANGENT _Pragma("unroll") for (int k = 0; k < TANGENTS; ++k)

// At a high degree, the step that escapes can take z and its derivatives past the range of floats.
// A trace therefore stops before that step, and store_trace() makes it on a z that is scaled down.
#define DEFERS_LAST_STEP (!DOUBLES && DEGREE > 8)

typedef struct {
  Wide tangents[TANGENTS];  // The derivatives of z by the pixel's column and row.
#if DEFERS_LAST_STEP
  Number last_x, last_y;  // The z before such a step, and otherwise 0.
#endif
#if OBSERVES
  float pattern;
  Passes passes;
#endif
} Trace;

MS_FUNCTION Wide pixel_tangent(const Launch* launch, int k) {
  return as_wide(k == 0 ? launch->across : launch->down, launch->exponent);
}

MS_FUNCTION Trace first_trace(bool extended, const Launch* launch) {
  Trace trace;
  FOR_EACH_TANGENT {
    const Complex tangent = launch->julia ? mantissa_of(pixel_tangent(launch, k)) : COMPLEX_ZERO;
    trace.tangents[k] = normalised(extended, tangent, launch->exponent);
  }
#if DEFERS_LAST_STEP
  trace.last_x = trace.last_y = NUMBER(Number, 0);
#endif
#if OBSERVES
  trace.pattern = 0.0f;
  trace.passes = no_passes();
#endif
  return trace;
}

// Takes note of a value of the orbit, before the step from it.
MS_FUNCTION void observe(bool extended, const Launch* launch, Trace* trace, Wide whole) {
#if OBSERVES
  if (launch->pattern != 0) {
    const float2 z = convert_float2(rounded(narrowed(extended, whole)));
    trace->pattern = pattern_after(launch->pattern, launch->stripes, trace->pattern, z.x, z.y);
  }
  if (!launch->finds_period) return;
  const real size = sum_of_parts(mantissa_of(whole));
  const int exponent = exponent_of(size);
  const float pass = (float)(exponent + whole.exponent) + (float)(size * power_of_two(-exponent));
  trace->passes = passes_after(trace->passes, pass);
#endif
}

// Takes note of `steps` skipped values, for which the reference's stand in. They end just before
// step `end`.
MS_FUNCTION void observe_skipped(const Launch* launch, Trace* trace, const Tables* tables, int end, int steps) {
#if OBSERVES
  trace->passes.since_nearest += steps;
  if (launch->pattern == 0) return;
  if (steps > PATTERN_MEMORY) trace->pattern = 0.0f;
  for (int back = min(steps, PATTERN_MEMORY); back > 0; --back) {
    const float2 z = convert_float2(rounded(orbit_at(tables, end - back)->of[0]));
    trace->pattern = pattern_after(launch->pattern, launch->stripes, trace->pattern, z.x, z.y);
  }
#endif
}

// A pixel that is on a cycle runs on until it has the period too.
MS_FUNCTION bool awaits_period(const Launch* launch, const Trace* trace) {
#if OBSERVES
  return launch->finds_period && !KNOWS_PERIOD(trace->passes);
#else
  return false;
#endif
}

MS_FUNCTION void set_period(Trace* trace, int period) {
#if OBSERVES
  trace->passes.period = period;
#endif
}

// Plain steps need tangents without an exponent.
MS_FUNCTION void narrow_tangents(bool extended, Trace* trace) {
  FOR_EACH_TANGENT trace->tangents[k] = as_wide(narrowed(extended, trace->tangents[k]), 0);
}

// Returns true if the step from z is the last, and is put off.
MS_FUNCTION bool defer_step(Trace* trace, int phase, Complex z) {
#if DEFERS_LAST_STEP
  if (exponent_of(larger_part(z)) * phase_degrees[phase] >= 48) {
    trace->last_x = RE(z);
    trace->last_y = IM(z);
    return true;
  }
#endif
  return false;
}

// Each of the next functions goes with one way of moving z, and takes the z from before the move.

MS_FUNCTION void trace_step(const Launch* launch, Trace* trace, int phase, Complex z) {
  observe(false, launch, trace, as_wide(z, 0));
  if (defer_step(trace, phase, z)) return;
  FOR_EACH_TANGENT {
    trace->tangents[k] = as_wide(step_tangent(phase, z, mantissa_of(trace->tangents[k]), launch->c_tangents[k]), 0);
  }
}

MS_FUNCTION void trace_plain_step(const Launch* launch, Trace* trace, int phase, Complex z, const Values* values) {
  const Complex whole = plus(values->first, z);
  observe(false, launch, trace, as_wide(whole, 0));
  if (defer_step(trace, phase, whole)) return;
  FOR_EACH_TANGENT {
    const Complex tangent = mantissa_of(trace->tangents[k]);
    trace->tangents[k] = as_wide(plain_tangent(phase, z, values, tangent, launch->c_tangents[k]), 0);
  }
}

MS_FUNCTION void trace_first_step(bool extended, const Launch* launch, Trace* trace, const Tables* tables,
                                  __global const Node* node, Wide whole, Wide z) {
  observe(extended, launch, trace, whole);
  FOR_EACH_TANGENT trace->tangents[k] = first_tangent(extended, tables, node, whole, z, trace->tangents[k]);
}

// The first step of a leaf that is not skipped still lacks its dc.
MS_FUNCTION void trace_into_leaf(bool extended, const Launch* launch, Trace* trace) {
  FOR_EACH_TANGENT trace->tangents[k] = as_wide(plus(narrowed(extended, trace->tangents[k]), launch->c_tangents[k]), 0);
}

// A derivative has twice the second-order term that z has.
MS_FUNCTION void trace_skip(bool extended, const Launch* launch, Trace* trace, const Tables* tables,
                            __global const Node* node, Wide w) {
  const int length = LENGTH(node->links);
  FOR_EACH_TANGENT {
    const Wide offset = launch->julia ? normalised(extended, COMPLEX_ZERO, 0) : pixel_tangent(launch, k);
    trace->tangents[k] = across_node(extended, node, as_wide(2 * mantissa_of(w), w.exponent), trace->tangents[k], offset);
  }
  // This comes last, so that the node's terms need no registers during its loop.
  observe_skipped(launch, trace, tables, node->start + length, length - 1);
}

// Makes a block of direct steps.
MS_FUNCTION Complex traced_block(const Launch* launch, Trace* trace, Complex z, Complex c) {
#if QUADRATIC && !OBSERVES && !PAIRED
  Complex tangent = mantissa_of(trace->tangents[0]);
  z = block_with_tangent(z, c, &tangent, launch->c_tangents[0]);
  trace->tangents[0] = as_wide(tangent, 0);
  return z;
#else
  Number x = RE(z);
  Number y = IM(z);
  for (int step = 0; step < BLOCK; ++step) {
    trace_step(launch, trace, step % PHASES, (Complex)(x, y));
    STEP(Number, step % PHASES, x, y, RE(c), IM(c))
  }
  return (Complex)(x, y);
#endif
}

// Writes the optional channels, for a pixel whose last value was z. Its tangents must be narrow.
MS_FUNCTION void store_trace(const Launch* launch CHANNEL_PARAMETERS, int2 pixel, long count, float norm,
                             const Trace* trace, Complex z) {
  Complex across = mantissa_of(trace->tangents[0]);
  Complex down = QUADRATIC ? times(across, launch->down_over_across) : mantissa_of(trace->tangents[TANGENTS - 1]);
  int scaled_by = 0;
#if DEFERS_LAST_STEP
  // A phase is homogeneous, and c is nothing beside a power this large.
  const Complex last = (Complex)(trace->last_x, trace->last_y);
  if (count > 0 && larger_part(last) != 0) {
    const int phase = (int)((count - 1) % PHASES);
    const int shift = exponent_of(larger_part(last));
    z = last * power_of_two(-shift);
    across = step_tangent(phase, z, across * power_of_two(-shift), COMPLEX_ZERO);
    down = step_tangent(phase, z, down * power_of_two(-shift), COMPLEX_ZERO);
    Number x = RE(z);
    Number y = IM(z);
    STEP(Number, phase, x, y, NUMBER(Number, 0), NUMBER(Number, 0))
    z = (Complex)(x, y);
    scaled_by = shift * phase_degrees[phase];
  }
#endif
  const int exponent = exponent_of(larger_part(z));
  const bool escaped = count >= 0 && count <= launch->limit && exponent < EXPONENT_BIAS;
  const real scale = power_of_two(-exponent);
  const float2 unit = convert_float2(rounded(z) * scale);
  const float2 by_column = convert_float2(rounded(across) * scale);
  const float2 by_row = convert_float2(rounded(down) * scale);
  const Escape escape = {unit.x, unit.y, exponent + scaled_by, by_column.x, by_column.y, by_row.x, by_row.y};
  if (angles != 0) fill_block(launch, angles, pixel, escaped ? stored_angle(escape) : 0.0f);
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
  if (periods != 0) fill_block(launch, periods, pixel, escaped || awaits_period(launch, trace) ? 0.0f : trace->passes.period);
#endif
}

#endif
