#include <gtest/gtest.h>

#include <set>

#include "colour/shading.h"

namespace mscope {
namespace {

/// One row whose counts rise ever faster, as they do toward the set.
EscapeData ramp(int64_t low, double spread) {
  EscapeData data;
  data.resize({2000, 1});
  for (size_t i = 0; i < data.counts.size(); ++i) {
    const double rise = spread * static_cast<double>(i) / static_cast<double>(2010 - i);
    data.counts[i] = low + static_cast<int64_t>(rise);
    data.fractions[i] = static_cast<float>(rise - std::floor(rise));
  }
  return data;
}

std::vector<uint32_t> painted(const EscapeData& data, const Colouring& colouring) {
  const Shading shading = Shading::of(colouring, fit_to(data));
  std::vector<uint32_t> pixels(data.counts.size());
  for (int x = 0; x < data.size.width; ++x) {
    pixels[x] = kernel::shade(&shading.parameters, &shading.tables, data.counts.data(),
                              data.fractions.data(), x, 0, data.size.width, 1);
  }
  return pixels;
}

TEST(Colour, EveryMappingFitsItselfToAnyDepth) {
  for (const Mapping mapping : {Mapping::smooth, Mapping::log, Mapping::histogram}) {
    const std::vector<uint32_t> shallow = painted(ramp(10, 300), {.mapping = mapping});
    const std::vector<uint32_t> deep = painted(ramp(5'000'000'000'000, 3e6), {.mapping = mapping});
    EXPECT_GT(std::set(deep.begin(), deep.end()).size(), 150);
    for (size_t x = 0; x < 1800; ++x) ASSERT_NEAR(shallow[x] & 255, deep[x] & 255, 6) << x;
  }
}

TEST(Colour, TheSetIsInteriorAndPendingPixelsAreClear) {
  EscapeData data = ramp(10, 300);
  data.counts[0] = count_inside;
  data.counts[1] = count_at_limit;
  data.counts[2] = count_pending;
  const auto pixels = painted(data, {.edges = 1, .lighting = 1, .interior = {1, 2, 3}});
  EXPECT_EQ(pixels[0], 0xff030201);
  EXPECT_EQ(pixels[1], 0xff030201);
  EXPECT_EQ(pixels[2] >> 24, 0);
}

TEST(Colour, SamplesAreAveragedInLinearLight) {
  Shading shading = Shading::of({}, {});
  const auto mean = [&](uint32_t a, uint32_t b) {
    shading.parameters.samples = 2;
    const uint64_t sum =
        kernel::to_light(&shading.tables, a) + kernel::to_light(&shading.tables, b);
    return kernel::mean_colour(&shading.parameters, &shading.tables, sum) & 0xffffff;
  };
  EXPECT_NEAR(mean(0, 255), 187.5, 0.5);
  for (uint32_t grey = 0; grey < 256; ++grey)
    ASSERT_EQ(mean(grey * 0x10101, grey * 0x10101), grey * 0x10101);
}

TEST(Colour, TheFractionMeetsTheNextCount) {
  EXPECT_NEAR(kernel::stored_fraction(9, 65537, 1, 2, 0), 1, 1e-4);
  EXPECT_NEAR(kernel::stored_fraction(9, 65536.F * 65536.F, 1, 2, 0), 0, 1e-4);
  // Under degree 16, |z| = 256^4 is halfway between 256 and 256^16.
  EXPECT_NEAR(kernel::stored_fraction(9, 0x1p-64F, GENERAL_SIZE_SCALE, 16, 0), 0.5, 1e-4);
}

}  // namespace
}  // namespace mscope
