#pragma once

// Included before Highway. The loops keep vectors in arrays and structs, which scalable vectors do
// not allow; and SSSE3 would gain nothing over the baseline.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
