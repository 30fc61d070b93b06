#pragma once

// clang-format off
#include "base/simd_targets.h"
// clang-format on

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <functional>

#include "fractal/orbit/fixed_point.h"

namespace mscope {

/// Runs `check` with each instruction set that the processor has.
inline void for_each_instruction_set(const std::function<void()>& check) {
  for (int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    const int64_t target = left & -left;
    if ((target & HWY_DISABLED_TARGETS) != 0) continue;
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

/// Runs `check` on each iterator that this processor has for the start.
inline void for_each_iterator(const OrbitStart& start,
                              const std::function<void(FixedPointIterator&)>& check) {
  const auto check_made = [&](const char* name, const std::unique_ptr<FixedPointIterator>& made) {
    SCOPED_TRACE(name);
    if (made) check(*made);
  };
  check_made("GMP", make_gmp_iterator(start));
  check_made("short", make_short_iterator(start));
  check_made("IFMA", make_ifma_iterator(start));
  check_made("long", make_long_iterator(start));
  for_each_instruction_set([&] { check_made("doubles", make_doubles_iterator(start)); });
}

}  // namespace mscope
