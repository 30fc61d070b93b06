#include "export/picture/picture.h"

#include <gmock/gmock.h>

#include "base/files.h"
#include "render/handover.h"
#include "tests/io/support.h"

namespace mscope {
namespace {

TEST(Poster, ResumesAfterAnInterruptionToTheSameBytes) {
  for (const char* name : {"a.png", "a.exr"}) {
    const ScratchFolder folder;
    const PictureJob job{.location = {{.iterations = 12}, {.lighting = 0.5F}},
                         .format = {{1100, 1000}},
                         .output = folder / name,
                         .save_band_after_ms = 0};
    StillRenderer renderer({{native_device()}});
    std::stop_source stop;
    int bands = 0;
    const auto count_bands = [&](std::string_view stage, double done) {
      bands += stage == "picture" && done > 0 ? 1 : 0;
    };
    save_picture(renderer, job, count_bands);
    ASSERT_EQ(std::exchange(bands, 0), 2);
    const std::string whole = read_file(job.output, 1 << 30);
    std::filesystem::remove(job.output);

    const auto interrupt = [&](std::string_view stage, double done) {
      if (stage == "picture" && done > 0) stop.request_stop();
    };
    EXPECT_THROW(save_picture(renderer, job, interrupt, stop.get_token()), Cancelled);
    save_picture(renderer, job, count_bands);
    EXPECT_EQ(bands, 1);
    EXPECT_TRUE(read_file(job.output, 1 << 30) == whole);
    EXPECT_FALSE(std::filesystem::exists(job.output.string() + ".parts"));
  }
}

TEST(Poster, ResumesToTheSameBytesOnEitherSideOfAHandover) {
  // With no doubles, it rounds otherwise than the native engine.
  const DeviceFacts gpu{
      .id = "cl:0.0", .type = DeviceType::gpu, .platform_index = 0, .device_index = 0};
  try {
    make_engine(gpu);
  } catch (const DeviceError&) {
    GTEST_SKIP() << "there is no OpenCL device";
  }
  const ScratchFolder folder;
  const PictureJob job{.location = {{.re = Decimal::parse("-0.1011"),
                                     .im = Decimal::parse("0.9563"),
                                     .radius = Decimal::parse("1e-4"),
                                     .iterations = 100}},
                       .format = {{1100, 1100}},
                       .output = folder / "a.npy",
                       .save_band_after_ms = 0};
  const auto draw = [&](int bands) {
    auto handover = std::make_unique<Handover>(
        [&](const std::stop_token&) { return std::vector<Choice>{{gpu}}; }, 10);
    handover->assume_threads(1);
    StillRenderer renderer(std::move(handover), {});
    std::stop_source stop;
    const auto count_down = [&](std::string_view stage, double done) {
      if (stage == "picture" && done > 0 && --bands == 0) stop.request_stop();
    };
    return save_picture(renderer, job, count_down, stop.get_token());
  };
  const StillReport report = draw(-1);
  ASSERT_EQ(report.device.id, gpu.id);
  ASSERT_GT(report.native_rows, 0);
  const std::string whole = read_file(job.output, 1 << 30);

  for (const int bands : {1, 2}) {
    EXPECT_THROW(draw(bands), Cancelled);
    EXPECT_EQ(draw(-1).native_rows, report.native_rows);
    EXPECT_TRUE(read_file(job.output, 1 << 30) == whole) << "after " << bands << " bands";
  }
}

TEST(Poster, ItsSavedBandsCauseNoFailureAndDoNotStay) {
  const ScratchFolder folder;
  const PictureJob job{.location = {{.iterations = 3}},
                       .format = {{1100, 1000}},
                       .output = folder / "a.jpg",
                       .save_band_after_ms = 0};
  StillRenderer renderer({{native_device()}});
  write_file_atomically(folder / "a.jpg.parts", "in the way");
  save_picture(renderer, job);
  EXPECT_EQ(load_location(job.output).location, job.location);

  std::filesystem::remove(folder / "a.jpg.parts");
  std::filesystem::create_directory(folder / "a.jpg.parts");
  write_file_atomically(folder / "a.jpg.parts/band-0123456789abcdef-000000", "of another size");
  save_picture(renderer, job);
  EXPECT_FALSE(std::filesystem::exists(folder / "a.jpg.parts"));
}

}  // namespace
}  // namespace mscope
