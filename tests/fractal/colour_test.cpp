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
    const kernel::Colour colour = shading.colour_at(data, x, 0);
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
  const auto pixels = painted(
      data,
      {.edges = 1, .lighting = 1, .interior = {1, 2, 3}, .distance = DistanceMethod::neighbours});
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
/// downward. The analytic distance there is 1 / (ln 2 times that slope).
kernel::Colour on_slope(const Colouring& colouring, Size picture, double count, double right,
                        double down) {
  EscapeData data;
  data.resize({3, 3}, traces_for(colouring));
  const double scale = -1 / (std::numbers::ln2 * (right * right + down * down));
  std::ranges::fill(data.distances_x, static_cast<float>(right * scale));
  std::ranges::fill(data.distances_y, static_cast<float>(down * scale));
  std::ranges::fill(data.angles, 0.3F);
  std::ranges::fill(data.patterns, 0.75F);
  for (int i = 0; i < 9; ++i) {
    const auto [y, x] = std::div(i, 3);
    const double own = count + right * (x - 1) + down * (y - 1);
    data.counts[i] = static_cast<int64_t>(own);
    data.fractions[i] = static_cast<float>(own - std::floor(own));
  }
  const Fit fit{.low = count - 50, .spread = 40, .least = count - 100, .most = count + 300};
  const Shading shading = Shading::of(colouring, fit, max_iterations, picture);
  return shading.colour_at(data, 1, 1);
}

TEST(Colour, NoLookDependsOnThePicturesSize) {
  for (const Look& look : built_in_looks()) {
    const kernel::Colour small = on_slope(look.colouring, {480, 270}, 500.5, 3, -2);
    const kernel::Colour large = on_slope(look.colouring, {7680, 4320}, 500.5, 3 / 16.0, -2 / 16.0);
    EXPECT_NEAR(small.g, large.g, 1e-3) << look.name;
  }
}

const Palette grey = Palette::evenly_spaced("grey", {{102, 102, 102}});

TEST(Colour, AnEdgeIsHalfAsStrongAtItsWidth) {
  const Colouring colouring{
      .palette = grey, .edges = 1, .edge_width = 2, .edge_colour = {255, 0, 0}};
  // In a picture 2160 high, that is 4 pixels from the set.
  const kernel::Colour colour = on_slope(colouring, {3840, 2160}, 500, 0.25 / std::numbers::ln2, 0);
  EXPECT_NEAR(colour.r, 0.7, 1e-4);
  EXPECT_NEAR(colour.g, 0.2, 1e-4);
}

TEST(Colour, EitherDistanceLightsTheSlopesThatFaceTheLight) {
  for (const DistanceMethod method : {DistanceMethod::analytic, DistanceMethod::neighbours}) {
    const Colouring from_above{
        .palette = grey, .lighting = 1, .light_angle = 90, .distance = method};
    EXPECT_GT(on_slope(from_above, {1920, 1080}, 500, 0, 0.2).g, 0.55);
    EXPECT_LT(on_slope(from_above, {1920, 1080}, 500, 0, -0.2).g, 0.15);
    Colouring from_the_left = from_above;
    from_the_left.light_angle = 180;
    EXPECT_GT(on_slope(from_the_left, {1920, 1080}, 500, 0.2, 0).g, 0.55);
  }
}

TEST(Colour, PatternsAndTheAngleMoveAlongThePalette) {
  const auto green = [](const Colouring& colouring) {
    return on_slope(colouring, {640, 360}, 500, 1, 1).g;
  };
  EXPECT_NEAR(green({.pattern = Pattern::stripes, .pattern_shift = 0.4F, .pattern_contrast = 0}),
              green({.offset = 0.1F}), 1e-4);
  EXPECT_NEAR(green({.pattern = Pattern::ring, .pattern_shift = 0.4F, .pattern_contrast = 0}),
              green({.offset = 0.3F}), 1e-4);
  EXPECT_NEAR(green({.angle_shift = 2}), green({.offset = 0.6F}), 1e-4);
  EXPECT_NEAR(green({.palette = grey, .pattern = Pattern::cross, .pattern_contrast = 1}), 0.85,
              1e-4);
}

TEST(Colour, TheInteriorIsTintedOnlyWhereItsPeriodIsKnown) {
  const Colouring colouring{.period_tint = 1};
  EscapeData data;
  data.resize({4, 1}, traces_for(colouring));
  data.counts = {count_inside, count_inside, count_inside, count_at_limit};
  data.periods = {2, 3, 2, 0};
  const std::vector<uint32_t> pixels = painted(data, colouring);
  EXPECT_NEAR(pixels[0] & 255, pixels[2] & 255, 1);
  EXPECT_GT(std::abs(static_cast<int>(pixels[0] & 255) - static_cast<int>(pixels[1] & 255)), 20);
  EXPECT_EQ(pixels[3], 0xff000000);
  EXPECT_THROW(painted(ramp(10, 300), colouring), std::logic_error);
}

TEST(Colour, TheDefaultLookAsksNothingOfTheOrbits) {
  EXPECT_EQ(built_in_looks().front().colouring, Colouring());
  EXPECT_FALSE(traces_for({}).any());
}

TEST(KallesColours, AnalyticDistanceGivesTheSlope) {
  const Colouring colouring{.mapping = Mapping::kalles,
                            .kalles = {.method = 5, .differences = 7, .divisor = 0.01}};
  // The pixel is 0.8 from the set, and the picture is twice 640 wide.
  EXPECT_NEAR(255 * on_slope(colouring, {1280, 720}, 500, 1.25 / std::numbers::ln2, 0).g,
              colouring.palette.unrounded_at(2.5 / 0.01 / 1024)[1], 0.3);
  EXPECT_TRUE(traces_for(colouring).distance);
}

TEST(KallesColours, TheAngleIsThatAtTheFilesEscapeRadius) {
  const Colouring colouring{
      .mapping = Mapping::kalles, .angle_shift = 0.5F, .kalles = {.method = 0, .divisor = 1e15}};
  const auto green = [&](double count) {
    return 255 * on_slope(colouring, {640, 360}, count, 1, 1).g;
  };
  // A fraction of 0.1 means that z is already past 10,000. At 0.9 it needs another squaring.
  EXPECT_NEAR(green(500.1), colouring.palette.unrounded_at(0.15)[1], 0.3);
  EXPECT_NEAR(green(500.9), colouring.palette.unrounded_at(0.3)[1], 0.3);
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
  const Colouring colouring{.palette = grey,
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

TEST(FractintColours, ALogmapSpreadsTheNumbersAndSkipsNoColour) {
  const auto colours = [](int logmap, int release, std::vector<int> numbers) {
    const FractintColouring colouring{{.maxiter = 5000, .release = release}, logmap};
    for (int& number : numbers) number = colouring.colour_of(number);
    return numbers;
  };
  EXPECT_EQ(colours(0, 2004, {0, 255, 256, 511}), (std::vector{0, 255, 1, 1}));
  EXPECT_EQ(colours(1, 2004, {0, 2, 100, 1000, 4999}), (std::vector{1, 2, 100, 207, 255}));
  EXPECT_EQ(colours(50, 2004, {3, 51, 52, 1000}), (std::vector{1, 1, 2, 205}));
  EXPECT_EQ(colours(50, 1960, {3, 51, 52, 1000}), (std::vector{1, 1, 3, 205}));
  EXPECT_EQ(colours(50, 1920, {0, 51, 52, 9999}), (std::vector{0, 2, 3, 255}));
  EXPECT_EQ(colours(-1, 2004, {1, 2, 1000}), (std::vector{1, 21, 207}));
  EXPECT_EQ(colours(-50, 2004, {50, 51, 1000}), (std::vector{1, 2, 112}));
}

}  // namespace
}  // namespace mscope
