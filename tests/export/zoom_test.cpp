#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <numbers>
#include <random>
#include <set>

#include "export/frame_mixer.h"
#include "export/zoom_frames.h"
#include "export/zoom_path.h"

namespace mscope {
namespace {

constexpr Size size{96, 64};

/// A keyframe of a black disc, whose radius is given in half heights.
Keyframe disc(double radius, uint32_t background = 0xffffff) {
  Keyframe keyframe{{2 * size.width, 2 * size.height}};
  keyframe.texels.resize(keyframe.size.area());
  for (size_t i = 0; i < keyframe.size.area(); ++i) {
    const auto [y, x] = std::div(static_cast<int>(i), keyframe.size.width);
    const bool inside =
        std::hypot(x + 0.5 - size.width, y + 0.5 - size.height) < radius * size.height;
    keyframe.texels[i] = inside ? 0 : background;
  }
  return keyframe;
}

std::vector<uint8_t> luma(std::string_view frame) {
  return {frame.begin(), frame.begin() + size.area()};
}

TEST(ZoomPath, FallsSmoothlyFromTheWholeSetToTheTarget) {
  const View target{.re = Decimal::parse("-1.99"), .radius = Decimal::parse("4e-114")};
  const ZoomPath path(target, size, 3600, 60);
  EXPECT_GT(4e-114 * std::exp2(path.height(0)), 1.99 + 0.5);
  EXPECT_EQ(path.height(3599), 0);
  EXPECT_EQ(path.keyframe_view(0), target);
  EXPECT_EQ(path.keyframe_view(3).radius.text(), "3.2e-113");
  double speed = 0;
  for (int frame = 1; frame < 3600; ++frame) {
    const double next = path.height(frame - 1) - path.height(frame);
    ASSERT_GT(next, 0);
    ASSERT_NEAR(next, speed, 0.002);
    speed = next;
  }
}

TEST(ZoomPath, GrowsTheStretchFromNoneAndMixesOnlyEqualStretches) {
  const View target{.re = Decimal::parse("-1.8"),
                    .radius = Decimal::parse("1e-9"),
                    .formula = Formula::parse("burning-ship"),
                    .stretch = {8, 30}};
  const ZoomPath path(target, size, 1800, 60);
  EXPECT_GT(1e-9 * std::exp2(path.height(0)), 1.8 + 1.1);
  EXPECT_EQ(path.keyframe_view(0), target);
  double factor = 1;
  for (int frame = 0; frame < path.frames(); ++frame) {
    const auto [above, below] = path.keyframe_heights(frame);
    const View view = path.keyframe_view(path.height(frame));
    ASSERT_EQ(path.keyframe_view(above).stretch, view.stretch);
    ASSERT_EQ(path.keyframe_view(below).stretch, view.stretch);
    ASSERT_EQ(view.formula, target.formula);
    ASSERT_GE(view.stretch.factor, factor);
    ASSERT_LT(view.stretch.factor, factor * 1.01);
    factor = view.stretch.factor;
  }
  EXPECT_EQ(factor, 8);
  EXPECT_LT(path.keyframes_to_render(), path.frames() / 2);
}

TEST(ZoomFrames, ShareOneOrbitAndDoNotDependOnTheFramesBeforeThem) {
  VideoJob job{.size = {16, 8}, .seconds = 2, .fps = 5};
  job.location.view = {
      .re = Decimal::parse("1e-61"), .im = Decimal::parse("1"), .radius = Decimal::parse("1e-60")};
  const auto last_of = [&](const std::vector<int>& wanted) {
    StillRenderer renderer({{native_device()}});
    std::string frame;
    {
      ZoomFrames frames(renderer, job, wanted, {}, {});
      for (size_t i = 0; i < wanted.size(); ++i) frame = frames.next();
    }
    EXPECT_EQ(renderer.orbits_started(), 1);
    return frame;
  };
  EXPECT_EQ(last_of({0, 1, 2, 3, 4, 5, 6, 7}), last_of({7}));
}

TEST(FrameMixer, ADiscGrowsAtTheRightRateAndStaysCentred) {
  FrameMixer mixer(size);
  const Keyframe outer = disc(0.4);
  const Keyframe inner = disc(0.8);
  for (int step = 0; step < 37; ++step) {
    const double height = step / 37.0;
    const std::vector<uint8_t> frame = luma(mixer.mix(outer, inner, height));
    double area = 0;
    for (size_t i = 0; i < frame.size(); ++i) {
      area += 1 - std::pow((frame[i] - 16) / 219.0, 2);
      ASSERT_NEAR(frame[i], frame[frame.size() - 1 - i], 1);
    }
    EXPECT_NEAR(std::sqrt(area / std::numbers::pi), 0.4 * size.height * std::exp2(-height), 0.03);
  }
}

TEST(FrameMixer, TheInnerKeyframeFadesInWithoutASeam) {
  FrameMixer mixer(size);
  const Keyframe outer = disc(0, 0x808080);
  const Keyframe inner = disc(0, 0x949494);
  for (const double height : {0.5, 0.8, 0.99}) {
    const std::vector<uint8_t> frame = luma(mixer.mix(outer, inner, height));
    const uint8_t* row = &frame[size.area() / 2];
    for (int x = 1; x < size.width; ++x) ASSERT_NEAR(row[x], row[x - 1], 3) << height;
  }
}

TEST(FrameMixer, NothingJumpsWhereKeyframesChange) {
  FrameMixer mixer(size);
  const std::vector<uint8_t> before = luma(mixer.mix(disc(0.2, 0), disc(0.4), 0));
  const std::vector<uint8_t> after = luma(mixer.mix(disc(0.4), disc(0.8, 0), 1 - 1e-6));
  for (size_t i = 0; i < before.size(); ++i) ASSERT_NEAR(before[i], after[i], 1);
}

TEST(FrameMixer, EveryInstructionSetGivesTheSameBytes) {
  std::array keyframes{disc(0), disc(0)};
  std::mt19937 random(1);
  for (Keyframe& keyframe : keyframes) std::ranges::generate(keyframe.texels, std::ref(random));
  FrameMixer mixer(size);
  for (int step = 0; step < 40; ++step) {
    const std::string best(mixer.mix(keyframes[0], keyframes[1], step / 40.0));
    // A lower bit is a better instruction set. Highway falls back to its baseline.
    for (int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
      hwy::SetSupportedTargetsForTest(left | HWY_STATIC_TARGET);
      EXPECT_TRUE(mixer.mix(keyframes[0], keyframes[1], step / 40.0) == best) << step;
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

/// A zoom whose background rises by 100 counts in each of 40 halvings, to `last`.
ZoomColours steady_zoom(const Colouring& colouring, const Fit& last) {
  std::vector<ZoomColours::Survey> surveys{{0, last}};
  for (int height = 1; height <= 40; ++height) {
    surveys.push_back({static_cast<double>(height), {last.low - 100 * height, 100}});
  }
  return {colouring, surveys};
}

uint32_t colour_of(const ZoomColours& colours, int64_t count) {
  uint32_t colour = 0;
  colours.paint(count, std::array{0.F}, &colour);
  return colour;
}

TEST(ZoomColours, RunWithoutAJumpIntoThoseOfTheStill) {
  constexpr int64_t low = 1'000'000'000'000;
  Fit last{low, 100};
  last.share_below.fill(0.3F);
  for (const Mapping mapping : {Mapping::smooth, Mapping::log, Mapping::histogram}) {
    const Colouring colouring{.mapping = mapping, .offset = 0.4F};
    const ZoomColours colours = steady_zoom(colouring, last);
    const Shading still = Shading::of(colouring, last);
    std::set<uint32_t> seen;
    for (int64_t count = low - 4100; count < low + 500; ++count) {
      const uint32_t colour = colour_of(colours, count);
      ASSERT_NEAR(colour >> 8 & 255, colour_of(colours, count + 1) >> 8 & 255, 5) << count - low;
      if (count < low) seen.insert(colour);
      if (count < low) continue;
      ASSERT_EQ(colour, kernel::flat_colour(&still.parameters, &still.tables, count, 0));
    }
    EXPECT_GT(seen.size(), 300);
  }
}

TEST(ZoomColours, ALockedPaletteStaysAsItIs) {
  const Colouring colouring{.locked_fit = Fit{3000, 50}};
  const Shading still = Shading::of(colouring, Fit{3000, 50});
  const ZoomColours colours = steady_zoom(colouring, {5000, 100});
  for (const int count : {1, 2500, 4000, 9000}) {
    EXPECT_EQ(colour_of(colours, count),
              kernel::flat_colour(&still.parameters, &still.tables, count, 0));
  }
}

}  // namespace
}  // namespace mscope
