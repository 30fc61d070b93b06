// Tiles, slices, panning, painting and cancelling, on every engine.
#include <numeric>
#include <thread>

#include "base/error.h"
#include "colour/looks.h"
#include "fractal/analysis/exact_count.h"
#include "fractal/analysis/newton.h"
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

/// The largest difference between the engine's pixels and Shading::colour_at().
int painting_error(Engine& engine, const Shading& shading, const EscapeData& data) {
  const std::vector<uint32_t> pixels = paint_all(engine, shading);
  int largest = 0;
  for (int i = 0; i < std::ssize(pixels); ++i) {
    const auto [y, x] = std::div(i, data.size.width);
    const uint32_t due = kernel::with_alpha(kernel::to_bytes(shading.colour_at(data, x, y), x, y),
                                            data.counts[i], data.fractions[i]);
    largest = std::max(largest, channel_difference(pixels[i], due));
  }
  return largest;
}

/// The looks, and colourings with the steps that no look takes.
std::vector<Colouring> colourings_with_every_step() {
  std::vector<Colouring> colourings;
  for (const Look& look : built_in_looks()) colourings.push_back(look.colouring);
  for (const Mapping mapping : {Mapping::smooth, Mapping::histogram, Mapping::kalles}) {
    colourings.push_back(
        {.mapping = mapping,
         .edges = 0.5,
         .lighting = 0.5,
         .distance = DistanceMethod::neighbours,
         .pattern = Pattern::ring,
         .angle_shift = 0.3F,
         .tiles = 0.5,
         .period_tint = 0.5,
         .kalles = {.slope_ratio = 30, .waves = {{90, 0}, {-80, 2}}, .blend_waves = true}});
  }
  colourings.push_back({.mapping = Mapping::kalles, .kalles = {.differences = 7}});
  Colouring fractint{.mapping = Mapping::fractint};
  fractint.fractint.fill_colour = 9;
  fractint.fractint.logmap = -3;
  colourings.push_back(fractint);
  fractint.edges = 0.5;
  fractint.fractint = {{.inside = Inside::bof60}, 0, false, {{3, -2, 20, 40}}};
  colourings.push_back(fractint);
  return colourings;
}

TEST(Frame, EnginesPaintAlike) {
  EscapeData data = compute_all(
      *engines().front(), job_for(one_view_for_each_method()[0], frame_size, true), frame_size);
  for (const Colouring& colouring : colourings_with_every_step()) {
    // Any values will do for the optional channels, so long as they differ.
    data.resize(frame_size, traces_for(colouring));
    float value = 0;
    for (auto* channel : {&data.angles, &data.distances_x, &data.distances_y, &data.patterns}) {
      for (float& own : *channel) own = value = std::fmod(value + 0.618F, 1.F);
    }
    for (size_t i = 0; i < data.periods.size(); ++i) data.periods[i] = static_cast<float>(i % 5);
    for (size_t i = 0; i < data.colour_numbers.size(); ++i)
      data.colour_numbers[i] = static_cast<float>(i % 60) - 9;
    const Shading shading = Shading::of(colouring, fit_to(data));
    for (const auto& engine : engines()) {
      engine->resize(frame_size);
      engine->write(0, 0, data, Layer::picture);
      EXPECT_LE(painting_error(*engine, shading, data), 3)
          << describe(*engine, false) << colouring.palette.name;
    }
  }
}

TEST(Frame, ReliefReachesAsFarAsEachPixelsLevel) {
  Engine& native = *engines().front();
  EscapeData data =
      compute_all(native, job_for(one_view_for_each_method()[0], frame_size, true), frame_size);
  const Shading shading = Shading::of(
      {.edges = 0.5, .lighting = 1, .distance = DistanceMethod::neighbours}, fit_to(data));
  // Make runs of pixels at every level, up to blocks wider than the frame, with some pixels
  // pending.
  for (size_t i = 0; i < frame_size.area(); ++i) {
    data.fractions[i] = std::min(data.fractions[i], 0.99F) + static_cast<float>(i / 47 % 8);
    if (i % 53 == 0) data.counts[i] = count_pending;
  }
  native.write(0, 0, data, Layer::picture);
  EXPECT_LE(painting_error(native, shading, data), 3);
}

void expect_no_trace_of_a_cancelled_job(const View& inside, const Job& quick) {
  Job endless = job_for(inside, frame_size, false);
  endless.shortcuts = false;
  endless.return_map.reset();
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

TEST(Frame, AnEndlessJobCanBeCancelledAndTheEngineGoesOn) {
  const int64_t endless = int64_t{1} << 50;
  expect_no_trace_of_a_cancelled_job(view_at("-0.2", "0", "0.1", endless),
                                     job_for(one_view_for_each_method()[0], frame_size, false));

  const Minibrot minibrot =
      find_minibrot({Decimal::parse("1e-8"), Decimal::parse("1"), 1e-9, 1e-7}).value();
  View view = view_of(minibrot, {});
  view.iterations = 100 * minibrot.period;
  const Job with_return_map = job_for(view, frame_size, false);
  ASSERT_TRUE(with_return_map.return_map.has_value());
  view.radius = Decimal::from(minibrot.size.abs() * 0.1);
  view.iterations = endless;
  expect_no_trace_of_a_cancelled_job(view, with_return_map);
}

// Small enough for Oclgrind, which checks every access that the kernels make.
TEST(Kernels, OfOtherVariantsRunOnAnOddFrame) {
  if (opencl_devices().empty()) GTEST_SKIP() << "no OpenCL device";
  const Size odd{7, 5};
  const View view = with_formula("burning-ship", view_at("-1.9", "3e-9", "1e-8", 100));
  const auto reference = ReferenceCache().get({view, odd, 100});
  for (const Method method : {Method::direct, Method::perturbed, Method::extended}) {
    Job job =
        make_job(view, odd, 100, {.doubles = false, .method = method, .paired = true}, reference);
    job.traces = {.angle = true, .distance = true, .period = true, .pattern = Pattern::ring};
    const EscapeData right = compute_all(*engines().front(), job, odd);
    for (const auto& engine : engines()) {
      // A CPU's traced kernels are those of a GPU.
      if (engine->device().type != DeviceType::gpu) continue;
      const EscapeData found = compute_all(*engine, job, odd);
      EXPECT_EQ(found.counts[3], right.counts[3]) << name_of(method);
      EXPECT_NEAR(found.distances_y[3], right.distances_y[3], 0.01) << name_of(method);
      EXPECT_NEAR(found.patterns[3], right.patterns[3], 0.01) << name_of(method);
    }
  }
}

TEST(Kernels, OfTypedFormulasRunOnAnOddFrame) {
  if (opencl_devices().empty()) GTEST_SKIP() << "no OpenCL device";
  const Size odd{7, 5};
  // The deep view has a jump in it, so some of its pixels are lost and repaired.
  for (const char* radius : {"1", "1e-40"}) {
    const View view = with_formula(jumping_formula, view_at("1e-41", "0", radius, 300));
    for (const auto& engine : engines()) {
      if (engine->device().type != DeviceType::gpu) continue;
      const EscapeData found = compute_all(*engine, job_for(view, odd, false), odd);
      for (const int x : {0, 6})
        EXPECT_TRUE(counts_agree(found.counts[x], exact_count(view, odd, {x + 0.5, 0.5}, 300)))
            << radius;
    }
  }
}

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
    Shading shading = Shading::of({.edges = 1, .distance = DistanceMethod::neighbours}, {});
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
