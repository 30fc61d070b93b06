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

// A CPU's chains fill 12 of AVX2's 16 registers. With more, the spills would halve the rate.
#define CHAINS (LANES == 16 && DOUBLES ? 3 : 6)
#define ADVANCE(i) chains[i % CHAINS] = MULTIPLY_ADD(chains[i % CHAINS], factor, factor);

// Each round does 384 * LANES multiply-adds, in independent chains.
__kernel void fma_peak(LAUNCH_COUNTER, __global float* results, const int rounds, const float scale) {
  COUNT_LAUNCH;
  const Chain factor = (Chain)(scale);
  const Chain seed = LANE_SEEDS + (Chain)((real)get_global_id(0));
  Chain chains[6] = {seed, seed + 1, seed + 2, seed + 3, seed + 4, seed + 5};
  for (int round = 0; round < rounds; ++round) {
    TIMES_16(TIMES_4(ADVANCE(0) ADVANCE(1) ADVANCE(2) ADVANCE(3) ADVANCE(4) ADVANCE(5)))
  }
  const Chain sum = chains[0] + chains[1] + chains[2] + chains[3] + chains[4] + chains[5];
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
