#pragma once

// Include this before Highway. Scalable vectors (SVE, RVV) are disabled because the loops keep
// vectors in arrays and structs, and SSSE3 because it would gain nothing over the baseline.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// Every 64-bit Arm processor has NEON, so nothing is chosen at run time. The second macro is how
// Highway 1.0 is told to leave out its target attributes, with which GCC cannot compile a
// std::array of vectors.
#if defined(__aarch64__)
#define HWY_COMPILE_ONLY_STATIC
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif
