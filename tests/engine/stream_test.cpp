#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "engine/cpu/paint.h"

namespace mscope {
namespace {

TEST(StreamPixels, CopiesExactlyItsRangeAtEveryAlignment) {
  std::vector<uint32_t> from(100);
  std::iota(from.begin(), from.end(), 1);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
    for (size_t offset = 0; offset <= 16; ++offset) {
      for (size_t count = 0; count < from.size(); ++count) {
        std::vector<uint32_t> expected(128);
        std::vector<uint32_t> copied(128);
        std::copy_n(from.data(), count, &expected[offset]);
        cpu::stream_pixels(from.data(), count, &copied[offset]);
        EXPECT_EQ(copied, expected) << hwy::TargetName(target);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace mscope
