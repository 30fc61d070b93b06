// Tiles, slices, panning, painting and cancelling, on every engine.
#include <numeric>
#include <thread>

#include "base/error.h"
#include "fractal/exact_count.h"
#include "tests/engine/support.h"

namespace mscope {
namespace {

constexpr Size frame_size{75, 41};

std::vector<View> one_view_for_each_method() {
  return {view_at("-0.75", "0.1", "1.25", 300), view_at("0", "1", "1e-18", 300),
          view_at("0", "1", "1e-300", 1000)};
}

template <class Test>
void for_each_job(const Test& test) {
  for (const View& view : one_view_for_each_method()) {
    for (const auto& engine : engines()) {
      for (const bool doubles : precisions_of(*engine)) {
        SCOPED_TRACE(describe(*engine, doubles) + " " + describe(view));
        test(*engine, job_for(view, frame_size, doubles));
      }
    }
  }
}

TEST(Frame, TilesJoinWithoutSeams) {
  for_each_job([](Engine& engine, const Job& job) {
    const EscapeData whole = compute_all(engine, job, frame_size);
    engine.shift(frame_size.width, 0);
    for (const Rect rect : {Rect{0, 0, 19, 41}, {19, 0, 56, 7}, {19, 7, 56, 34}})
      engine.compute(job, {rect}, Layer::picture, {});
    const EscapeData tiled = read_all(engine);
    EXPECT_EQ(tiled.counts, whole.counts);
    EXPECT_EQ(tiled.fractions, whole.fractions);
  });
}

TEST(Frame, ACoarseTileFillsItsBlocks) {
  for_each_job([](Engine& engine, const Job& job) {
    const EscapeData fine = compute_all(engine, job, frame_size);
    engine.compute(job, {Rect::whole(frame_size), 4}, Layer::picture, {});
    const EscapeData coarse = read_all(engine);
    for (size_t i = 0; i < frame_size.area(); ++i) {
      const size_t corner =
          i / frame_size.width / 4 * 4 * frame_size.width + i % frame_size.width / 4 * 4;
      ASSERT_EQ(coarse.counts[i], fine.counts[corner]) << i;
      ASSERT_EQ(std::floor(coarse.fractions[i]), 2);
    }
  });
}

TEST(Frame, AShiftKeepsPixelsAndLeavesTheRestPending) {
  for (const auto& engine : engines()) {
    const EscapeData before =
        compute_all(*engine, job_for(one_view_for_each_method()[0], frame_size, false), frame_size);
    engine->shift(7, -3);
    const EscapeData after = read_all(*engine);
    for (size_t i = 0; i < frame_size.area(); ++i) {
      const bool kept = i % frame_size.width >= 7 && i / frame_size.width < frame_size.height - 3;
      ASSERT_EQ(after.counts[i],
                kept ? before.counts[i + 3 * size_t{frame_size.width} - 7] : count_pending)
          << i;
    }
  }
}

TEST(Frame, OptionalChannelsExistOnlyWhileTheyAreAskedFor) {
  EscapeData data;
  data.resize(frame_size, {.distance = true, .period = true});
  std::iota(data.distances_y.begin(), data.distances_y.end(), 1.F);
  for (const auto& engine : engines()) {
    engine->resize(frame_size);
    engine->write(0, 0, data, Layer::picture);
    engine->shift(1, 0);
    EscapeData seen;
    engine->read({0, 0, 5, 1}, 2, seen);
    EXPECT_EQ(seen.distances_y, (std::vector<float>{0, 2, 4}));
    EXPECT_EQ(seen.periods.size(), 3);
    EXPECT_TRUE(seen.angles.empty());
    seen =
        compute_all(*engine, job_for(one_view_for_each_method()[0], frame_size, false), frame_size);
    EXPECT_TRUE(seen.distances_y.empty());
  }
}

// The pixel needs far more steps than one launch makes, and more than llvmpipe allows in a loop.
TEST(Frame, PixelsResumeAcrossLaunches) {
  const View view = view_at("-0.75", "0.00001", "1e-15", 400'000);
  const Size small{20, 3};
  const int64_t exact = exact_count(view, small, {0.5, 0.5}, *view.iterations);
  ASSERT_GT(exact, 300'000);
  for (const auto& engine : engines()) {
    for (const bool doubles : precisions_of(*engine)) {
      const int64_t count = compute_all(*engine, job_for(view, small, doubles), small).counts[0];
      EXPECT_NEAR(count, exact, 2) << describe(*engine, doubles);
    }
  }
}

/// The largest difference in any of the four channels, alpha included.
int channel_difference(uint32_t a, uint32_t b) {
  int largest = 0;
  for (const int shift : {0, 8, 16, 24}) {
    largest =
        std::max(largest, std::abs(static_cast<int>((a >> shift & 255) - (b >> shift & 255))));
  }
  return largest;
}

TEST(Frame, EnginesPaintAlike) {
  Engine& native = *engines().front();
  const EscapeData data =
      compute_all(native, job_for(one_view_for_each_method()[0], frame_size, true), frame_size);
  for (const Mapping mapping :
       {Mapping::smooth, Mapping::log, Mapping::histogram, Mapping::kalles}) {
    const float relief = mapping == Mapping::log ? 0 : 0.5;
    const Shading shading = Shading::of(
        {.mapping = mapping,
         .edges = relief,
         .lighting = relief,
         .kalles = {.slope_ratio = 30, .waves = {{90, 0}, {-80, 2}}, .blend_waves = true}},
        fit_to(data));
    const std::vector<uint32_t> expected = paint_all(native, shading);
    for (const auto& engine : engines()) {
      engine->resize(frame_size);
      engine->write(0, 0, data, Layer::picture);
      const std::vector<uint32_t> pixels = paint_all(*engine, shading);
      for (size_t i = 0; i < frame_size.area(); ++i) {
        ASSERT_LE(channel_difference(pixels[i], expected[i]), 3) << describe(*engine, false);
      }
    }
  }
}

TEST(Frame, ReliefReachesAsFarAsEachPixelsLevel) {
  Engine& native = *engines().front();
  EscapeData data =
      compute_all(native, job_for(one_view_for_each_method()[0], frame_size, true), frame_size);
  const Shading shading = Shading::of({.edges = 0.5, .lighting = 1}, fit_to(data));
  // Make runs of pixels at every level, up to blocks wider than the frame, with some pixels
  // pending.
  for (size_t i = 0; i < frame_size.area(); ++i) {
    data.fractions[i] = std::min(data.fractions[i], 0.99F) + static_cast<float>(i / 47 % 8);
    if (i % 53 == 0) data.counts[i] = count_pending;
  }
  native.write(0, 0, data, Layer::picture);
  const std::vector<uint32_t> pixels = paint_all(native, shading);
  const auto [width, height] = frame_size;
  for (int i = 0; i < width * height; ++i) {
    const kernel::Colour colour =
        kernel::shade(&shading.parameters, &shading.tables, data.counts.data(),
                      data.fractions.data(), i % width, i / width, width, height);
    const uint32_t due = kernel::with_alpha(kernel::to_bytes(colour, i % width, i / width),
                                            data.counts[i], data.fractions[i]);
    ASSERT_LE(channel_difference(pixels[i], due), 3) << "pixel " << i;
  }
}

TEST(Frame, AnEndlessJobCanBeCancelledAndTheEngineGoesOn) {
  Job endless = job_for(view_at("-0.2", "0", "0.1", int64_t{1} << 50), frame_size, false);
  endless.shortcuts = false;
  const Job quick = job_for(one_view_for_each_method()[0], frame_size, false);
  for (const auto& engine : engines()) {
    const EscapeData before = compute_all(*engine, quick, frame_size);
    std::stop_source stop;
    const std::jthread stopper([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(30));
      stop.request_stop();
    });
    EXPECT_THROW(
        engine->compute(endless, {Rect::whole(frame_size)}, Layer::picture, stop.get_token()),
        Cancelled);
    EXPECT_EQ(compute_all(*engine, quick, frame_size).counts, before.counts);
  }
}

// Small enough for Oclgrind, which checks every access that the kernels make.
TEST(Kernels, EachRunsOnAnOddFrame) {
  if (opencl_devices().empty()) GTEST_SKIP() << "no OpenCL device";
  const Size odd{19, 5};
  std::vector<View> views = one_view_for_each_method();
  views.push_back(view_at("-0.75", "0.002", "0.05", 2500));
  for (const auto& engine : engines()) {
    for (const View& view : views) {
      for (const bool doubles : precisions_of(*engine)) {
        const Job job = job_for(view, odd, doubles);
        EXPECT_TRUE(counts_agree(compute_all(*engine, job, odd).counts[3],
                                 exact_count(view, odd, {3.5, 0.5}, *view.iterations)));
        engine->compute(job, {Rect{1, 0, 18, 5}, 2}, Layer::sample, {});
      }
    }
    engine->shift(-2, 1);
    Shading shading = Shading::of({.edges = 1}, {});
    EXPECT_EQ(paint_all(*engine, shading)[0] >> 24, 0);
    engine->accumulate(shading, Layer::picture);
    std::vector<Light> sums(odd.area(), {1, 1, 1});
    engine->read_sums(sums.data());
    EXPECT_EQ(sums[0].g, 0);
    shading.parameters.samples = 1;
    EXPECT_EQ(paint_all(*engine, shading)[0] >> 24, 255);
  }
}

}  // namespace
}  // namespace mscope
