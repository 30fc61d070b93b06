// Kernels that measure the device.

#if LANES == 16
typedef real16 Chain;
#define LANE_SUM(v) dot(v.lo.lo + v.lo.hi + v.hi.lo + v.hi.hi, (real4)(1))
#define LANE_SEEDS (real16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#else
typedef real Chain;
#define LANE_SUM(v) v
#define LANE_SEEDS 0
#endif

// Each round does 256 * LANES multiply-adds, in four independent chains.
__kernel void fma_peak(LAUNCH_COUNTER, __global float* results, const int rounds, const float scale) {
  COUNT_LAUNCH;
  const Chain factor = (Chain)(scale);
  Chain a = LANE_SEEDS + (Chain)((real)get_global_id(0));
  Chain b = a + 1;
  Chain c = a + 2;
  Chain d = a + 3;
  for (int round = 0; round < rounds; ++round) {
    TIMES_16(TIMES_4(a = MULTIPLY_ADD(a, factor, factor); b = MULTIPLY_ADD(b, factor, factor);
                     c = MULTIPLY_ADD(c, factor, factor); d = MULTIPLY_ADD(d, factor, factor);))
  }
  const Chain sum = a + b + c + d;
  if (LANE_SUM(sum) < 0) results[0] = 1.0f;
}

// Reports how many trips a loop really made. Mesa's llvmpipe ends a work-item's loops after 65,535,
// with no error.
__kernel void count_trips(LAUNCH_COUNTER, __global float* results, const int trips) {
  COUNT_LAUNCH;
  float made = results[0];
  for (int trip = 0; trip < trips; ++trip) made += 1.0f;
  results[0] = made;
}
