// Views that single floats get wrong. Each engine's picture in f32 must be the native engine's in
// f64, which counts_test.cpp holds against MPFR.
#include <numeric>

#include "fractal/analysis/exact_count.h"
#include "tests/engine/support.h"

namespace mscope {
namespace {

/// Each test draws a regular sample of a large picture, whose pixels are as small as a user's.
constexpr Size full_size{1920, 1080};
constexpr int sample_step = 60;

EscapeData sample_of(Engine& engine, const Job& job) {
  return compute_all(engine, job.every(sample_step),
                     {full_size.width / sample_step, full_size.height / sample_step});
}

/// Checks the pixels whose counts hold within a sixteenth of a pixel, on the native engine and on
/// devices of the given type.
void expect_picture_of_doubles(const View& view, const Traces& traces = {},
                               DeviceType type = DeviceType::gpu) {
  SCOPED_TRACE(describe(view));
  Engine& native = *engines().front();
  Job doubles = job_for(view, full_size, true);
  Job floats = job_for(view, full_size, false);
  doubles.traces = floats.traces = traces;
  const EscapeData right = sample_of(native, doubles);
  std::vector<size_t> stable(right.counts.size());
  std::iota(stable.begin(), stable.end(), 0);
  for (const Point nudge : {Point{0.0625, 0}, {-0.0625, 0}, {0, 0.0625}, {0, -0.0625}}) {
    const EscapeData other = sample_of(native, doubles.starting_at(nudge.x, nudge.y));
    std::erase_if(stable,
                  [&](size_t i) { return !counts_agree(right.counts[i], other.counts[i]); });
  }
  ASSERT_GT(stable.size(), 100);

  for (const auto& engine : engines()) {
    if (engine.get() != &native && engine->device().type != type) continue;
    const EscapeData found = sample_of(*engine, floats);
    const auto is_wrong = [&](size_t i) {
      if (!counts_agree(found.counts[i], right.counts[i])) return true;
      if (!traces.distance || found.counts[i] != right.counts[i]) return false;
      const std::complex distance(right.distances_x[i], right.distances_y[i]);
      const std::complex error =
          std::complex(found.distances_x[i], found.distances_y[i]) - distance;
      return std::abs(distance) > 0.125 &&
             (std::abs(error) > 0.05 * std::abs(distance) ||
              std::abs(std::remainder(found.angles[i] - right.angles[i], 1)) > 0.05);
    };
    EXPECT_LE(std::ranges::count_if(stable, is_wrong), stable.size() / 200)
        << describe(*engine, false);
  }
}

constexpr Traces lighting{.angle = true, .distance = true};

TEST(Floats, LightHighPowers) {
  // The second formula has degree 32, so that even z overflows.
  for (const char* formula : {"mandelbrot^16", "absx sqr sqr sqr sqr sqr add"})
    expect_picture_of_doubles(with_formula(formula, view_at("0", "0", "1.3", 200)), lighting);
}

// Orbits that pass 0 at a tenth or so are too near for plain steps, yet far from the reference.
TEST(Floats, DrawJuliaSetsOfHighPowers) {
  const View view =
      with_formula("mandelbrot^16", julia_view("0.9", "0.5", view_at("0", "0", "1.2", 200)));
  expect_picture_of_doubles(view, lighting);

  // The middle is so flat that its slope underflows, and yet it is far from the set.
  Job job = job_for(view, {31, 31}, false);
  job.traces = lighting;
  const EscapeData data = compute_all(*engines().front(), job, {31, 31});
  const size_t middle = data.counts.size() / 2;
  EXPECT_GT(std::hypot(data.distances_x[middle], data.distances_y[middle]), 1000);
}

View skewed_ship(const char* radius) {
  View view = with_formula("burning-ship",
                           view_at("-1.7426173327088579", "-4.2682450790398854e-05", radius, 2000));
  view.stretch = {656, -89.91498543591};
  return view;
}

TEST(Floats, DrawStrongStretches) {
  for (const char* radius : {"3.8e-10", "2e-11", "1e-8"})
    expect_picture_of_doubles(skewed_ship(radius));
  expect_picture_of_doubles(skewed_ship("3.8e-10"), lighting);
}

// Floats are held against doubles here, and the two share their skips.
TEST(Floats, HaveRightDoublesToMatchUnderAStretch) {
  for (const char* radius : {"3.8e-10", "1e-11", "1e-12", "1e-13", "1e-14", "1e-15", "1e-17"}) {
    const View view = skewed_ship(radius);
    const EscapeData data = sample_of(*engines().front(), job_for(view, full_size, true));
    int checked = 0;
    for (int i = 0; i < std::ssize(data.counts); i += 7) {
      const auto [row, column] = std::div(i, data.size.width);
      const auto count =
          stable_count(view, full_size, column * sample_step, row * sample_step, *view.iterations);
      checked += count ? 1 : 0;
      EXPECT_TRUE(!count || counts_agree(*count, data.counts[i])) << radius << " at " << i;
    }
    EXPECT_GT(checked, 20) << radius;
  }
}

TEST(Floats, DrawJuliaSetsJustPastANeck) {
  const auto whole = [](int64_t limit) { return view_at("0", "0", "1.25", limit); };
  expect_picture_of_doubles(julia_view("-0.75", "0.00002", whole(600'000)), {}, DeviceType::cpu);
  expect_picture_of_doubles(julia_view("-1.25", "0.0006", whole(20'000)));
  expect_picture_of_doubles(
      julia_view("-1.25", "0.0006137991828",
                 view_at("0.03540013922984854", "-0.28857381180634253", "1e-9", 60'000)));
}

TEST(Floats, DrawBesideANeck) {
  expect_picture_of_doubles(
      view_at("-0.74999890890697967858", "0.0012517005779673008", "2.6e-10", 50'000));
}

// Cycles there attract so weakly that these pixels would otherwise run to the limit.
TEST(Floats, KnowTheCardioidAtItsCusp) {
  for (const char* radius : {"1e-6", "1e-9"}) {
    const Job job = job_for(view_at("0.25", "0", radius, 4096), full_size, false);
    for (const auto& engine : engines()) {
      if (engine->device().is_native()) continue;
      const EscapeData data = sample_of(*engine, job);
      EXPECT_GT(std::ranges::count(data.counts, count_inside), 0.95 * data.counts.size())
          << radius << " on " << describe(*engine, false);
    }
  }
}

TEST(Floats, ArePairedOnlyWhereSingleOnesFail) {
  const auto is_paired = [](const View& view) {
    return job_for(view, full_size, false).arithmetic.paired;
  };
  EXPECT_TRUE(is_paired(skewed_ship("3.8e-10")));
  EXPECT_FALSE(is_paired(skewed_ship("1e-40")));
  EXPECT_TRUE(is_paired(view_at("-0.75", "0.001", "1e-6", 10'000)));
  EXPECT_FALSE(is_paired(view_at("-0.7453", "0.1127", "1e-6", 10'000)));
  EXPECT_FALSE(is_paired(view_at("-0.1", "0.1", "1e-6", 10'000)));
  EXPECT_FALSE(is_paired(view_at("0", "1", "1e-100", 10'000)));
}

}  // namespace
}  // namespace mscope
