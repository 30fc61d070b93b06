#include "app/ui/devices/comparison.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/ui/widgets/number_text.h"

namespace mscope {

namespace {

/// A smaller lead is within the noise of a few frames.
constexpr double least_real_lead = 1.1;

std::string comparative(std::string_view faster, std::string_view slower, double ratio) {
  if (ratio < least_real_lead)
    return fmt::format("{} is about as fast as {} here.", faster, slower);
  return fmt::format("{} is {} times as fast as {} here.", faster, ratio_text(ratio), slower);
}

}  // namespace

double milliseconds_for(const BenchRow& row, Size size) {
  return row.nanoseconds_per_pixel() * static_cast<double>(size.area()) / 1e6;
}

std::vector<DeviceTime> times_for_scene(const BenchReport& report, const std::string& scene,
                                        Size size, std::span<const DeviceEntry> devices) {
  std::vector<DeviceTime> times;
  for (const BenchRow& row : report.results) {
    if (row.scene != scene || !row.checked || row.frame_ms <= 0 ||
        row.precision.starts_with("textbook"))
      continue;
    DeviceTime time{row.device, row.device_title, DeviceType::other, milliseconds_for(row, size),
                    row.size != size};
    for (const DeviceEntry& device : devices) {
      if (device.facts.id == row.device) time.type = device.facts.type;
    }
    const auto earlier = std::ranges::find(times, row.device, &DeviceTime::id);
    if (earlier == times.end()) {
      times.push_back(time);
    } else if (time.milliseconds < earlier->milliseconds) {
      *earlier = time;
    }
  }
  std::ranges::sort(times, {}, &DeviceTime::milliseconds);
  return times;
}

std::string plain_verdict(std::span<const DeviceTime> times) {
  if (times.empty()) return "No device finished this picture.";
  if (times.size() == 1) return times[0].title + " is the only device that was measured.";
  const auto gpu = std::ranges::find(times, DeviceType::gpu, &DeviceTime::type);
  const auto processor = std::ranges::find(times, DeviceType::cpu, &DeviceTime::type);
  if (gpu == times.end() || processor == times.end())
    return comparative(times[0].title, times[1].title,
                       times[1].milliseconds / times[0].milliseconds);
  const bool several = std::ranges::count(times, DeviceType::gpu, &DeviceTime::type) > 1;
  const std::string card = several ? "fastest GPU" : "GPU";
  const double lead = processor->milliseconds / gpu->milliseconds;
  return lead >= 1 ? comparative("Your " + card, "your processor", lead)
                   : comparative("Your processor", "your " + card, 1 / lead);
}

std::string ratio_text(double ratio) {
  return ratio < 9.95 ? fmt::format("{:.1f}", ratio) : count_text(std::llround(ratio));
}

}  // namespace mscope
