#include <gtest/gtest.h>

#include <numbers>
#include <set>

#include "colour/looks.h"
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
    const kernel::Colour colour =
        kernel::shade(&shading.parameters, &shading.tables, data.counts.data(),
                      data.fractions.data(), x, 0, data.size.width, 1);
    pixels[x] = kernel::with_alpha(kernel::to_bytes(colour, x, 0), data.counts[x], 0);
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

TEST(Colour, LightFollowsTheCurveOfSrgbToSixteenBits) {
  for (int word = 0; word <= 65535; word += 5) {
    const double level = word / 65535.0;
    const double light = level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4);
    const float decoded = kernel::srgb_decoded(static_cast<float>(level));
    ASSERT_NEAR(decoded, light, 3e-6);
    ASSERT_NEAR(65535 * kernel::srgb_encoded(decoded), word, 1);
  }
}

TEST(Colour, DitherKeepsTheMeanAndLeavesWholeLevelsAlone) {
  for (int tenths = 0; tenths <= 2550; ++tenths) {
    const float level = static_cast<float>(tenths) / 2550;
    const kernel::Colour colour = kernel::mean_colour(kernel::to_light({level, level, level}), 1);
    double sum = 0;
    for (int i = 0; i < 1024; ++i) sum += kernel::to_bytes(colour, i % 32, i / 32) & 255;
    ASSERT_NEAR(sum / 1024, tenths / 10.0, tenths % 10 == 0 ? 0 : 0.02) << tenths;
  }
}

/// The colour in the middle of a plane whose count rises by these amounts to the right and
/// downward.
kernel::Colour on_slope(const Colouring& colouring, Size picture, double count, double right,
                        double down) {
  EscapeData data;
  data.resize({3, 3});
  for (int i = 0; i < 9; ++i) {
    const auto [y, x] = std::div(i, 3);
    const double own = count + right * (x - 1) + down * (y - 1);
    data.counts[i] = static_cast<int64_t>(own);
    data.fractions[i] = static_cast<float>(own - std::floor(own));
  }
  const Fit fit{.low = count - 50, .spread = 40, .least = count - 100, .most = count + 300};
  const Shading shading = Shading::of(colouring, fit, max_iterations, picture);
  return kernel::shade(&shading.parameters, &shading.tables, data.counts.data(),
                       data.fractions.data(), 1, 1, 3, 3);
}

TEST(Colour, NoLookDependsOnThePicturesSize) {
  for (const Look& look : built_in_looks()) {
    const kernel::Colour small = on_slope(look.colouring, {480, 270}, 500.5, 3, -2);
    const kernel::Colour large = on_slope(look.colouring, {7680, 4320}, 500.5, 3 / 16.0, -2 / 16.0);
    EXPECT_NEAR(small.g, large.g, 1e-3) << look.name;
  }
}

TEST(KallesColours, EachMethodFollowsItsFormula) {
  const double t = 1000.25;
  const double g = 2 * 2 * std::numbers::sqrt2 * std::hypot(0.75, 0.5);
  const std::array<double, 12> values{t,
                                      std::sqrt(t),
                                      std::cbrt(t),
                                      std::log(t),
                                      1024 * 100 / 400.0,
                                      g,
                                      t,
                                      std::log1p(g),
                                      std::sqrt(g),
                                      std::log1p(std::log1p(t)),
                                      std::atan(t),
                                      std::pow(t, 0.25)};
  for (int method = 0; method < KallesColouring::methods; ++method) {
    for (const int differences : {1, 3}) {
      const Colouring colouring{
          .mapping = Mapping::kalles,
          .offset = 0.25F,
          .kalles = {
              .method = method, .differences = differences, .divisor = 0.03, .count_shift = -0.25}};
      const auto due = colouring.palette.unrounded_at(values.at(method) / 0.03 / 1024 + 0.25);
      const kernel::Colour colour = on_slope(colouring, {1280, 720}, t + 0.25, 0.75, 0.5);
      EXPECT_NEAR(255 * colour.r, due[0], 0.3) << method;
      EXPECT_NEAR(255 * colour.b, due[2], 0.3) << method;
    }
  }
}

TEST(KallesColours, CountsBeyondAFloatKeepEveryStep) {
  const Colouring colouring{.mapping = Mapping::kalles,
                            .kalles = {.method = 0, .divisor = 1, .count_shift = 0}};
  EXPECT_NEAR(255 * on_slope(colouring, {640, 360}, 0x1p40 + 100.5, 0, 0).g,
              colouring.palette.unrounded_at(100.5 / 1024)[1], 0.3);
}

TEST(KallesColours, SlopesMixTowardBlackOrWhite) {
  const Colouring colouring{.palette = Palette::evenly_spaced("grey", {{102, 102, 102}}),
                            .mapping = Mapping::kalles,
                            .kalles = {.slope_power = 8, .slope_ratio = 60, .slope_angle = 90}};
  // The slope is 1, whose arctangent is half of its greatest.
  EXPECT_NEAR(on_slope(colouring, {640, 360}, 500, 5, -0.125).r, 0.4 * 0.7, 1e-4);
  EXPECT_NEAR(on_slope(colouring, {640, 360}, 500, 5, 0.125).r, 0.4 + 0.6 * 0.3, 1e-4);
}

TEST(KallesColours, WavesGiveHueSaturationAndValue) {
  Colouring colouring{.palette = Palette::evenly_spaced("black", {{}}),
                      .mapping = Mapping::kalles,
                      .kalles = {.method = 0,
                                 .divisor = 1,
                                 .count_shift = 0,
                                 .waves = {{600, 0}, {-50, 1}, {200, 2}, {-60, 2}}}};
  // At 100, the hue is 0.75, the saturation 0.5, and the value the mean of 1 and 0.6.
  const kernel::Colour colour = on_slope(colouring, {640, 360}, 100, 0, 0);
  EXPECT_NEAR(colour.r, 0.6, 1e-4);
  EXPECT_NEAR(colour.g, 0.4, 1e-4);
  EXPECT_NEAR(colour.b, 0.8, 1e-4);
  colouring.kalles.blend_waves = true;
  EXPECT_NEAR(on_slope(colouring, {640, 360}, 100, 0, 0).b, 0.4, 1e-4);
}

TEST(Colour, TheFractionMeetsTheNextCount) {
  EXPECT_NEAR(kernel::stored_fraction(9, 65537, 1, 2, 0), 1, 1e-4);
  EXPECT_NEAR(kernel::stored_fraction(9, 65536.F * 65536.F, 1, 2, 0), 0, 1e-4);
  // Under degree 16, |z| = 256^4 is halfway between 256 and 256^16.
  EXPECT_NEAR(kernel::stored_fraction(9, 0x1p-64F, GENERAL_SIZE_SCALE, 16, 0), 0.5, 1e-4);
}

}  // namespace
}  // namespace mscope
