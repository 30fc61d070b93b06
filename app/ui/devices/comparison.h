#pragma once

#include <span>
#include <string>
#include <vector>

#include "bench/report.h"
#include "device/ranking.h"

namespace mscope {

/// A device's best time for one picture.
struct DeviceTime {
  std::string id;
  std::string title;
  DeviceType type = DeviceType::other;
  double milliseconds = 0;
  bool estimated = false;  ///< It was too slow for the whole picture, and drew a smaller one.
};

/// A row's time for a picture of `size`, so that all rows of a scene stand for the same work.
double milliseconds_for(const BenchRow& row, Size size);

/// The devices that drew the scene correctly, the fastest first.
std::vector<DeviceTime> times_for_scene(const BenchReport& report, const std::string& scene,
                                        Size size, std::span<const DeviceEntry> devices);

/// Such as "Your GPU is 41 times as fast as your processor here." `times` has the fastest first.
std::string plain_verdict(std::span<const DeviceTime> times);

/// "1.5", "41" or "1,200".
std::string ratio_text(double ratio);

}  // namespace mscope
