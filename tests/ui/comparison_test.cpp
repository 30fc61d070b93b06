#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "app/ui/devices/comparison_words.h"
#include "io/places/gallery.h"

namespace mscope {
namespace {

using testing::HasSubstr;

constexpr Size compared_size{1280, 720};

DeviceTime processor_time(FrameParts parts) {
  return {.id = "cpu",
          .title = "Processor",
          .type = DeviceType::cpu,
          .milliseconds = parts.sum(),
          .parts = parts,
          .perturbed = parts.orbit_ms > 0,
          .route = "copy",
          .hardware = {.f32_gflops = 400, .f64_gflops = 200, .compute_units = 8, .float_lanes = 8}};
}

DeviceTime gpu_time(FrameParts parts) {
  return {.id = "cl:0.0",
          .title = "Card",
          .type = DeviceType::gpu,
          .milliseconds = parts.sum(),
          .parts = parts,
          .doubles = false,
          .perturbed = parts.orbit_ms > 0,
          .route = "gl-sharing",
          .hardware = {.f32_gflops = 12800, .compute_units = 30}};
}

std::string why(const std::vector<DeviceTime>& times) {
  return explain(times, compared_size, Sweep::size);
}

TEST(Comparison, RatiosAreOfEqualWorkButForTheOrbit) {
  const auto row = [](const char* id, Size size, double milliseconds, bool checked = true) {
    return BenchRow{.scene = "s",
                    .device = id,
                    .device_title = id,
                    .size = size,
                    .with_reference_ms = milliseconds,
                    .parts = {10, milliseconds - 10},
                    .checked = checked};
  };
  const std::vector<DeviceEntry> devices{
      {{.id = "cpu"}}, {{.id = "slow"}}, {{.id = "card", .type = DeviceType::gpu}}};
  BenchReport report{.results = {row("cpu", compared_size, 820), row("slow", {640, 360}, 510),
                                 row("card", compared_size, 30), row("card", compared_size, 20),
                                 row("card", compared_size, 11, false)}};
  const auto times = [&] { return times_for_scene(report, "s", compared_size, devices); };
  EXPECT_EQ(plain_verdict(times()), "Your GPU is 41 times as fast as your processor here.");
  EXPECT_DOUBLE_EQ(times().back().milliseconds, 2010);
  EXPECT_DOUBLE_EQ(times().back().parts.sum(), 2010);
  EXPECT_TRUE(times().back().estimated);
  report.results[0] = row("cpu", compared_size, 12.5);
  EXPECT_EQ(plain_verdict(times()), "Your processor is 1.6 times as fast as your GPU here.");
}

TEST(Comparison, ADifferenceInsideTheSpreadIsATie) {
  std::vector times{gpu_time({0, 10}), processor_time({0, 12})};
  EXPECT_THAT(plain_verdict(times), HasSubstr("1.2 times as fast"));
  times[0].spread = 0.4;
  times[1].spread = 0.21;
  EXPECT_EQ(plain_verdict(times), "It is a tie: your GPU is about as fast as your processor here.");
  EXPECT_THAT(why(times), HasSubstr("differ by 2.0 ms, which is inside the 40%"));
  times[1].spread = 2.4;
  EXPECT_THAT(why(times), HasSubstr("compare again"));
  EXPECT_EQ(why({gpu_time({0, 10}), processor_time({0, 10.5})}),
            "Their times differ by less than a tenth.");
}

TEST(Comparison, NamesLanesAndRates) {
  EXPECT_EQ(why({gpu_time({0, 2, 0.3, 0.2}), processor_time({0, 90, 4, 2})}),
            "Your GPU gains most in the iteration, 2.0 ms against 90 ms: it does 13 TFLOP/s in "
            "floats on 30 compute units, against 200 GFLOP/s in doubles on 8 threads of 4 lanes.");
}

TEST(Comparison, DoesNotPutALargeLeadDownToASmallOneInRates) {
  std::vector times{processor_time({0, 10}), gpu_time({0, 60})};
  times[1].hardware.f32_gflops = 150;
  EXPECT_THAT(why(times), HasSubstr("gets less of its peak"));
}

TEST(Comparison, NamesFloatsAgainstDoubles) {
  std::vector times{processor_time({1, 40, 4, 2}), gpu_time({1, 120, 1, 1})};
  EXPECT_THAT(why(times), HasSubstr("your GPU has no doubles, and at this depth floats need more"));
  times[1].hardware.f64_gflops = 200;
  EXPECT_THAT(why(times), HasSubstr("doubles are 64 times as slow as floats on your GPU"));
  EXPECT_THAT(why({processor_time({0, 9, 1, 1}), gpu_time({50, 5, 1, 1})}),
              HasSubstr("the floats of your GPU need a reference orbit, which takes 50 ms"));
}

TEST(Comparison, NamesSharingAgainstACopy) {
  EXPECT_THAT(why({gpu_time({0, 1, 0.2, 0.2}), processor_time({0, 2, 1, 6})}),
              HasSubstr("it shares a texture with the display, and your processor must copy"));
  std::vector times{processor_time({0, 3, 1, 1}), gpu_time({0, 1, 0.2, 9})};
  times[1].route = "copy";
  EXPECT_THAT(why(times), HasSubstr("your GPU cannot share a texture"));
}

TEST(Comparison, NamesAnOrbitThatHidesTheDifference) {
  const std::vector times{gpu_time({500, 4, 0.5, 0.5}), processor_time({500, 30, 3, 2})};
  EXPECT_THAT(plain_verdict(times), HasSubstr("tie"));
  EXPECT_THAT(why(times),
              HasSubstr("orbit takes 99% of the frame; while a zoom reuses it, your GPU "
                        "is 7.0 times as fast."));
}

TEST(Comparison, NamesAPictureTooSmallAndWhereTheWinnerChanges) {
  std::vector times{processor_time({0, 2}), gpu_time({0, 4})};
  times[0].curve = {{360, 0.5}, {720, 2}, {1440, 8}, {2880, 32}};
  times[1].curve = {{360, 3.9}, {720, 4}, {1440, 5}, {2880, 8}};
  EXPECT_THAT(why(times), HasSubstr("too small to fill your GPU, which at 5120×2880 is 8.0 times"));
  EXPECT_EQ(crossover_text(times, compared_size, Sweep::size),
            "Your processor wins up to 1280×720, and your GPU from 2560×1440.");
  times[1].curve = {{360, 3.9}, {720, 2.1}};
  EXPECT_EQ(crossover_text(times, compared_size, Sweep::size),
            "Your processor wins or ties at every size that both drew.");
  times[0].curve = {{0, 5}, {3, 9}, {12, 20}};
  times[1].curve = {{0, 1}, {3, 2}, {12, 60}};
  EXPECT_EQ(crossover_text(times, compared_size, Sweep::depth),
            "Your GPU wins up to zoom 1,000, and your processor from zoom 1e12.");
}

TEST(Comparison, NamesTheView) {
  View view = find_location("seahorse-1e4")->location.view;
  EXPECT_EQ(short_name(view), "seahorse-1e4");
  view.radius = Decimal::parse("5e-4");
  EXPECT_EQ(short_name(view), "zoom 4,000");
  EXPECT_THAT(view_title(view), testing::AllOf(HasSubstr("at −0.74"), HasSubstr("zoom 4,000")));
}

}  // namespace
}  // namespace mscope
