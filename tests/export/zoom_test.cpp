#include <gmock/gmock.h>

#include <numbers>

#include "export/frame_mixer.h"
#include "export/zoom_path.h"

namespace mscope {
namespace {

constexpr Size size{96, 64};

/// A keyframe of a disc of the interior, whose radius is given in half heights.
Keyframe disc(double radius, double low = 100) {
  Keyframe keyframe{{2 * size.width, 2 * size.height}};
  keyframe.texels = std::make_unique<Texel[]>(keyframe.size.area());
  keyframe.fits.fill({low, 10});
  uint16_t level = 0;
  while (keyframe.count_of(level) < 130) ++level;
  for (size_t i = 0; i < keyframe.size.area(); ++i) {
    const auto [y, x] = std::div(static_cast<int>(i), keyframe.size.width);
    const bool inside =
        std::hypot(x + 0.5 - size.width, y + 0.5 - size.height) < radius * size.height;
    keyframe.texels[i] = {inside ? Texel::inside : level, 0, 255};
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

TEST(FrameMixer, ADiscGrowsAtTheRightRateAndStaysCentred) {
  FrameMixer mixer(size, {.palette = {"white", {{0, {255, 255, 255}}}}});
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

TEST(FrameMixer, KeyframesWithDifferentFitsLeaveNoSeam) {
  FrameMixer mixer(size, {});
  const Keyframe outer = disc(0, 60);
  const Keyframe inner = disc(0, 125);
  for (const double height : {0.0, 0.1, 0.5, 0.99}) {
    const auto [darkest, lightest] = std::ranges::minmax(luma(mixer.mix(outer, inner, height)));
    EXPECT_LE(lightest - darkest, 1) << height;
  }
}

TEST(FrameMixer, NothingJumpsWhereKeyframesChange) {
  FrameMixer mixer(size, {});
  const std::vector<uint8_t> before = luma(mixer.mix(disc(0.2, 50), disc(0.4, 90), 0));
  const std::vector<uint8_t> after = luma(mixer.mix(disc(0.4, 90), disc(0.8, 120), 1 - 1e-6));
  for (size_t i = 0; i < before.size(); ++i) ASSERT_NEAR(before[i], after[i], 1);
}

}  // namespace
}  // namespace mscope
