#include <hwy/targets.h>

#include <numbers>

#include "colour/looks.h"
#include "tests/export/film_support.h"

namespace mscope {
namespace {

constexpr Size keyframe_size{2 * frame_size.width, 2 * frame_size.height};

/// A keyframe of a black disc, whose radius is given in half heights. The background's count runs
/// from black at 0 to white at 1.
EscapeData disc(double radius, float background = 1) {
  EscapeData data;
  data.resize(keyframe_size);
  for (size_t i = 0; i < data.size.area(); ++i) {
    const auto [y, x] = std::div(static_cast<int>(i), data.size.width);
    const bool inside = std::hypot(x + 0.5 - frame_size.width, y + 0.5 - frame_size.height) <
                        radius * frame_size.height;
    data.counts[i] = inside ? -1 : static_cast<int64_t>(background);
    data.fractions[i] = kernel::without_level(background);
  }
  return data;
}

/// How a film mixes the frame that is `height`, from 0 to 1, doublings above its inner keyframe.
kernel::MixParameters mix_at(double height) {
  constexpr int frames = 1'000'000;
  const VideoJob job{
      {.stops = {{place("0", "0", "2")}, {.view = place("0", "0", "1"), .easing = Easing::linear}},
       .seconds = frames / 100.0,
       .fps = {100}},
      {frame_size}};
  const Timeline timeline(job.film, frame_size);
  return KeyframePlan(job, timeline)
      .shots_of(static_cast<int>((1 - height) * (frames - 1)))
      .front()
      .mix;
}

/// With `once`, the keyframes are coloured as they are taken.
std::string mixed_frame(const EscapeData& outer, const EscapeData& inner,
                        const kernel::MixParameters& mix, const Shading& shading, bool once,
                        const FrameFormat& format = {frame_size}) {
  NativeMixer mixer(format);
  const std::optional<Shading> colours = shading;
  for (const int slot : {0, 1}) {
    mixer.begin_keyframe(slot, keyframe_size, outer.traces, once ? colours : std::nullopt);
    mixer.take_rows(slot, 0, cpu::view_of(slot == 0 ? outer : inner));
  }
  mixer.expose({mix, {0, once ? std::nullopt : colours}, {1, once ? std::nullopt : colours}}, 0);
  return std::string(mixer.collect(0));
}

std::vector<float> greys(const EscapeData& outer, const EscapeData& inner, double height) {
  Shading shading =
      Shading::of({Palette::evenly_spaced("", {{}, {255, 255, 255}}), Mapping::smooth}, {});
  shading.parameters.smooth_weight = 0.5F;
  std::vector<float> result;
  for (const Light& light : light_of(mixed_frame(outer, inner, mix_at(height), shading, true)))
    result.push_back(light.g);
  return result;
}

EscapeData noise(int64_t least_count, const Traces& traces, unsigned seed) {
  EscapeData data;
  data.resize(keyframe_size, traces);
  std::mt19937 random(seed);
  for (int64_t& count : data.counts)
    count = random() % 50 == 0 ? -1 : least_count + static_cast<int64_t>(random() % 50);
  for (auto* channel : {&data.fractions, &data.angles, &data.distances_x, &data.distances_y,
                        &data.patterns, &data.periods}) {
    for (float& value : *channel) value = static_cast<float>(random() % 1000) / 1000;
  }
  return data;
}

TEST(Mixer, ADiscGrowsAtTheRightRateAndStaysCentred) {
  const EscapeData outer = disc(0.4);
  const EscapeData inner = disc(0.8);
  for (int step = 1; step <= 37; ++step) {
    const double height = step / 37.0;
    const std::vector<float> frame = greys(outer, inner, height);
    double area = 0;
    for (size_t i = 0; i < frame.size(); ++i) {
      area += 1 - frame[i];
      ASSERT_NEAR(frame[i], frame[frame.size() - 1 - i], 2e-4);
    }
    EXPECT_NEAR(std::sqrt(area / std::numbers::pi), 0.4 * frame_size.height * std::exp2(-height),
                0.03);
  }
}

TEST(Mixer, NothingJumpsWhereKeyframesChange) {
  const std::vector<float> before = greys(disc(0.2, 0), disc(0.4), 1e-5);
  const std::vector<float> after = greys(disc(0.4), disc(0.8, 0), 1 - 1e-5);
  for (size_t i = 0; i < before.size(); ++i) ASSERT_NEAR(before[i], after[i], 1e-3);
}

TEST(Mixer, TheInnerKeyframeFadesInWithoutASeam) {
  for (const double height : {0.5, 0.8, 0.99}) {
    const std::vector<float> frame = greys(disc(0, 0.5F), disc(0, 0.55F), height);
    const float* row = &frame[frame_size.area() / 2];
    for (int x = 1; x < frame_size.width; ++x) ASSERT_NEAR(row[x], row[x - 1], 0.04) << height;
  }
}

TEST(Mixer, ItsTablesAndSeparateSumsGiveTheKernelsLightEvenAtHugeCounts) {
  const std::array keyframes{noise(int64_t{1} << 40, {}, 1), noise(int64_t{1} << 40, {}, 2)};
  for (const Mapping mapping : {Mapping::smooth, Mapping::log, Mapping::histogram}) {
    const Shading shading = Shading::of(
        {.mapping = mapping, .offset = 0.3F, .interior = {0, 99, 0}}, fit_to(keyframes[0]));
    std::array<std::vector<kernel::Texel>, 2> texels;
    for (size_t i = 0; i < 2 * keyframe_size.area(); ++i) {
      const auto [y, x] = std::div(static_cast<int>(i / 2), keyframe_size.width);
      texels.at(i % 2).push_back(
          kernel::to_texel(kernel::to_light(shading.colour_at(keyframes.at(i % 2), x, y))));
    }
    for (const bool turned : {false, true}) {
      kernel::MixParameters mix = mix_at(0.4);
      if (turned) mix.outer.step_y = mix.inner.step_y = 0.3F;
      const std::string frame = mixed_frame(keyframes[0], keyframes[1], mix, shading, true);
      EXPECT_TRUE(frame == mixed_frame(keyframes[0], keyframes[1], mix, shading, false));
      for (int i = 0; const Light& seen : light_of(frame)) {
        const float x = kernel::from_middle(i % frame_size.width, frame_size.width);
        const float y = kernel::from_middle(i++ / frame_size.width, frame_size.height);
        const float expected =
            std::lerp(filtered_light(&mix.outer, texels[0].data(), 0, keyframe_size.width, x, y).g,
                      filtered_light(&mix.inner, texels[1].data(), 0, keyframe_size.width, x, y).g,
                      inner_share_at(&mix, x, y));
        ASSERT_NEAR(seen.g, expected, turned ? 3e-3 : 1e-3) << x << " " << y;
      }
    }
  }
}

TEST(Mixer, ReliefBetweenTwoPaintingsIsNearlyThatOfItsOwnScale) {
  const Colouring relief = find_look("relief").colouring;
  const std::array keyframes{noise(0, traces_for(relief), 1), noise(0, traces_for(relief), 2)};
  const Shading shading = Shading::of(relief, fit_to(keyframes[0]), max_iterations, {1920, 1080});
  for (const double height : {1.0, 0.8, 0.5, 0.25, 0.01}) {
    kernel::MixParameters mix = mix_at(height);
    mix.inner_share = 0;
    const auto blended = light_of(mixed_frame(keyframes[0], keyframes[1], mix, shading, true));
    const auto own = light_of(
        mixed_frame(keyframes[0], keyframes[1], mix, shading.magnified(mix.outer.step_x), false));
    for (size_t i = 0; i < own.size(); ++i) ASSERT_NEAR(blended[i].g, own[i].g, 0.01) << height;
  }
}

TEST(Mixer, EveryInstructionSetGivesTheSameBytes) {
  for (int step = 0; const Look& look : built_in_looks()) {
    const std::array keyframes{noise(0, traces_for(look.colouring), 1),
                               noise(0, traces_for(look.colouring), 2)};
    kernel::MixParameters mix = mix_at(++step / 13.0);
    if (step % 3 == 0) mix.outer.step_y = mix.inner.step_y = 0.2F;
    const FrameFormat format{frame_size, {{0.2F, 0.1F, step % 2 * 2, step / 2 % 2 + 1}}};
    const auto bytes = [&] {
      return mixed_frame(keyframes[0], keyframes[1], mix, Shading::of(look.colouring, {}), false,
                         format);
    };
    const std::string best = bytes();
    // A lower bit is a better instruction set. Highway falls back to its baseline.
    for (int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
      hwy::SetSupportedTargetsForTest(left | HWY_STATIC_TARGET);
      EXPECT_TRUE(bytes() == best) << look.name;
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace
}  // namespace mscope
