#include "export/film/frame_mixer.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <numbers>
#include <random>

#include "colour/looks.h"

namespace mscope {
namespace {

constexpr Size size{96, 64};
constexpr int white = 1;
constexpr int black = 0;

/// A keyframe of a black disc, whose radius is given in half heights. The background's count runs
/// from black at 0 to white at 1.
EscapeData disc(double radius, float background = white) {
  EscapeData data;
  data.resize({2 * size.width, 2 * size.height});
  for (size_t i = 0; i < data.size.area(); ++i) {
    const auto [y, x] = std::div(static_cast<int>(i), data.size.width);
    const bool inside =
        std::hypot(x + 0.5 - size.width, y + 0.5 - size.height) < radius * size.height;
    data.counts[i] = inside ? -1 : static_cast<int64_t>(background);
    data.fractions[i] = kernel::without_level(background);
  }
  return data;
}

Keyframe keyframe_of(const EscapeData& data, bool compact) {
  Keyframe keyframe;
  keyframe.resize(data.size, data.traces, compact);
  keyframe.set_rows(0, data);
  return keyframe;
}

std::vector<float> greys(const EscapeData& outer, const EscapeData& inner, double height) {
  Shading shading =
      Shading::of({Palette::evenly_spaced("", {{}, {255, 255, 255}}), Mapping::smooth}, {});
  shading.parameters.smooth_weight = 0.5F;
  FrameMixer mixer(size);
  std::vector<float> result;
  for (const Light& light :
       mixer.mix(keyframe_of(outer, true), keyframe_of(inner, true), height, shading, size, 0))
    result.push_back(light.g);
  return result;
}

TEST(FrameMixer, ADiscGrowsAtTheRightRateAndStaysCentred) {
  const EscapeData outer = disc(0.4);
  const EscapeData inner = disc(0.8);
  for (int step = 0; step < 37; ++step) {
    const double height = step / 37.0;
    const std::vector<float> frame = greys(outer, inner, height);
    double area = 0;
    for (size_t i = 0; i < frame.size(); ++i) {
      area += 1 - frame[i];
      ASSERT_NEAR(frame[i], frame[frame.size() - 1 - i], 1e-4);
    }
    EXPECT_NEAR(std::sqrt(area / std::numbers::pi), 0.4 * size.height * std::exp2(-height), 0.03);
  }
}

TEST(FrameMixer, TheInnerKeyframeFadesInWithoutASeam) {
  for (const double height : {0.5, 0.8, 0.99}) {
    const std::vector<float> frame = greys(disc(0, 0.5F), disc(0, 0.55F), height);
    const float* row = &frame[size.area() / 2];
    for (int x = 1; x < size.width; ++x) ASSERT_NEAR(row[x], row[x - 1], 0.0125) << height;
  }
}

TEST(FrameMixer, NothingJumpsWhereKeyframesChange) {
  const std::vector<float> before = greys(disc(0.2, black), disc(0.4), 0);
  const std::vector<float> after = greys(disc(0.4), disc(0.8, black), 1 - 1e-6);
  for (size_t i = 0; i < before.size(); ++i) ASSERT_NEAR(before[i], after[i], 1e-3);
}

TEST(FrameMixer, ACompactKeyframeHasTheSameColoursEvenAtHugeCounts) {
  EscapeData data = disc(0.3);
  std::mt19937 random(1);
  for (size_t i = 0; i < data.size.area(); ++i) {
    if (data.counts[i] < 0) continue;
    data.counts[i] = (int64_t{1} << 40) + static_cast<int64_t>(random() % 50);
    data.fractions[i] = static_cast<float>(random() % 1000) / 1000;
  }
  FrameMixer first(size);
  FrameMixer second(size);
  for (const Mapping mapping : {Mapping::smooth, Mapping::log, Mapping::histogram}) {
    const Shading shading =
        Shading::of({.mapping = mapping, .offset = 0.3F, .interior = {0, 99, 0}}, fit_to(data));
    const Keyframe whole = keyframe_of(data, false);
    const Keyframe compact = keyframe_of(data, true);
    const auto expected = first.mix(whole, whole, 0.4, shading, size, 0);
    const auto seen = second.mix(compact, compact, 0.4, shading, size, 0);
    for (size_t i = 0; i < seen.size(); ++i) ASSERT_NEAR(seen[i].g, expected[i].g, 1e-3);
  }
}

TEST(FrameMixer, EveryInstructionSetGivesTheSameBytes) {
  std::array keyframes{disc(0), disc(0)};
  std::mt19937 random(1);
  for (EscapeData& keyframe : keyframes) {
    for (int64_t& count : keyframe.counts) count = static_cast<int64_t>(random() % 50) - 1;
  }
  constexpr Size frame{40, 30};
  FrameMixer mixer(frame);
  int step = 0;
  for (const Look& look : built_in_looks()) {
    for (EscapeData& keyframe : keyframes) {
      keyframe.resize(keyframe.size, traces_for(look.colouring));
      for (auto* channel : {&keyframe.angles, &keyframe.distances_x, &keyframe.distances_y,
                            &keyframe.patterns, &keyframe.periods}) {
        for (float& value : *channel) value = static_cast<float>(random() % 1000) / 1000;
      }
    }
    const auto bytes = [&] {
      std::string result;
      const Shading shading = Shading::of(look.colouring, {});
      const bool compact = shading.parameters.steps == 0;
      encode_video_frame(
          mixer.mix(keyframe_of(keyframes[0], compact), keyframe_of(keyframes[1], compact),
                    step / 13.0, shading, size, 30 * step),
          frame, result);
      return result;
    };
    const std::string best = bytes();
    // A lower bit is a better instruction set. Highway falls back to its baseline.
    for (int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
      hwy::SetSupportedTargetsForTest(left | HWY_STATIC_TARGET);
      EXPECT_TRUE(bytes() == best) << look.name;
    }
    hwy::SetSupportedTargetsForTest(0);
    ++step;
  }
}

}  // namespace
}  // namespace mscope
