#include "export/picture/picture.h"

#include <gmock/gmock.h>

#include "base/files.h"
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
