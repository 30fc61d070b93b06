#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bench/report.h"

namespace mscope {
namespace {

using testing::HasSubstr;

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
              HasSubstr("Card (cl:0.0) is fastest, 9.0x as fast as the native engine "
                        "at equal precision. It draws home in 1.00 ms in f32 by copy."));
  add("cpu", "f64", 5);
  EXPECT_THAT(sentence(), HasSubstr("9.0x as fast as the native engine at equal precision, and "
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
  EXPECT_THAT(sentence(), HasSubstr("the native engine is fastest, 2.0x as fast as Card (cl:0.0)"));
}

}  // namespace
}  // namespace mscope
