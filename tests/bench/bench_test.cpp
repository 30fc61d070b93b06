#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bench/benchmark.h"
#include "fractal/analysis/exact_count.h"

namespace mscope {
namespace {

using testing::HasSubstr;

BenchRow measure(const BenchScene& scene) {
  const BenchPlan plan{
      .scenes = {scene}, .size = {64, 36}, .precision = Precision::f64, .row_budget_ms = 4};
  return run_benchmark(plan, Machine::native_only(), nullptr).results.at(0);
}

TEST(ExactCounts, ConfirmEveryScene) {
  for (const BenchScene& scene : standard_scenes()) {
    SCOPED_TRACE(scene.name);
    ASSERT_GE(scene.exact_counts.size(), 10);
    const auto [x, y, count] = scene.exact_counts.front();
    EXPECT_EQ(
        exact_count(scene.view, exact_counts_size, {x + 0.5, y + 0.5}, *scene.view.iterations),
        count);
    const BenchRow row = measure(scene);
    EXPECT_TRUE(row.checked);
    EXPECT_EQ(row.exact_pixels, std::ssize(scene.exact_counts));
  }
}

TEST(FrameParts, AddUpToTheFrameWhetherOrNotItsOrbitIsFresh) {
  for (const bool fresh : {false, true}) {
    const BenchPlan plan{.scenes = {find_scene("1e14")},
                         .size = {96, 54},
                         .precision = Precision::f64,
                         .fresh_orbits = fresh,
                         .sweep = Sweep::depth,
                         .row_budget_ms = 100};
    const BenchRow row = run_benchmark(plan, Machine::native_only(), nullptr).results.at(0);
    EXPECT_GT(row.parts.orbit_ms, 0);
    EXPECT_NEAR(row.parts.sum() / row.with_reference_ms, 1, 0.1);
    ASSERT_GT(row.curve.size(), 4);
    EXPECT_EQ(row.curve.front().at, 0);
    EXPECT_NEAR(row.curve.back().at, 14, 1);
    EXPECT_TRUE(std::ranges::is_sorted(row.curve, {}, &CurvePoint::at));
  }
}

// Every engine agrees on a picture that is one pixel off, so only the stored counts can catch it.
TEST(ExactCounts, CatchAPictureThatIsOnePixelOff) {
  for (const char* name : {"seahorse-1e4", "1e1086"}) {
    BenchScene scene = find_scene(name);
    scene.view = panned(scene.view, exact_counts_size, 1, 0);
    const BenchRow row = measure(scene);
    EXPECT_FALSE(row.checked) << name;
    EXPECT_THAT(row.warnings, testing::Contains(HasSubstr("stored exact counts"))) << name;
  }
}

class Verdict : public testing::Test {
 protected:
  BenchRow& add(const char* device, const char* precision, double frame_ms) {
    return report.results.emplace_back(BenchRow{.scene = "home",
                                                .device = device,
                                                .device_title = "Card",
                                                .route = "copy",
                                                .precision = precision,
                                                .size = {96, 54},
                                                .frame_ms = frame_ms,
                                                .checked = true});
  }

  std::string sentence() const { return verdict(report).at(0); }

  BenchReport report;
};

TEST_F(Verdict, ComparesAtEqualPrecision) {
  add("cl:0.0", "f32", 1);
  add("cl:0.0", "f64", 30);
  add("cpu", "f32", 9);
  EXPECT_THAT(sentence(),
              HasSubstr("Card (cl:0.0) is fastest, 9.0x as fast as Processor (cpu) "
                        "at equal precision. It draws home in 1.00 ms in f32 by copy."));
  add("cpu", "f64", 5);
  EXPECT_THAT(sentence(), HasSubstr("9.0x as fast as Processor (cpu) at equal precision, and "
                                    "5.0x with each in its best."));
}

TEST_F(Verdict, SaysWhenThePrecisionsDiffer) {
  add("cpu", "f64", 2000);
  add("cl:0.0", "f32", 8000);
  EXPECT_THAT(sentence(), HasSubstr("in 2000 ms"));
  EXPECT_THAT(sentence(), HasSubstr("4.0x as fast as Card (cl:0.0) with each in its best"));
}

TEST_F(Verdict, LeavesOutWrongPicturesAndComparesCutOnesByThePixel) {
  add("cl:1.0", "f32", 0.1).checked = false;
  add("cl:0.0", "f32", 1).size = {48, 27};
  add("cpu", "f32", 2);
  EXPECT_THAT(sentence(), HasSubstr("Processor (cpu) is fastest, 2.0x as fast as Card (cl:0.0)"));
}

}  // namespace
}  // namespace mscope
