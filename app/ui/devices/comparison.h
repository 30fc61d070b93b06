#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "bench/report.h"
#include "device/ranking.h"
#include "fractal/view.h"

namespace mscope {

struct FramePart {
  const char* name;
  const char* key;  ///< In the status file.
  double FrameParts::* ms;
};

/// In the order in which they happen.
inline constexpr std::array<FramePart, 4> frame_parts{
    {{"orbit", "orbit_ms", &FrameParts::orbit_ms},
     {"iteration", "iteration_ms", &FrameParts::iteration_ms},
     {"colouring", "colouring_ms", &FrameParts::colouring_ms},
     {"hand-over", "handover_ms", &FrameParts::handover_ms}}};

/// A device's best time for one picture, and what it depends on.
struct DeviceTime {
  std::string id;
  std::string title;
  DeviceType type = DeviceType::other;
  double milliseconds = 0;  ///< With the orbit.
  double spread = 0;        ///< As in BenchRow.
  FrameParts parts;
  bool estimated = false;  ///< It was too slow for the whole picture, and drew a smaller one.
  bool doubles = true;
  bool perturbed = false;
  bool paired = false;
  std::string route;
  BenchDevice hardware;
  std::vector<CurvePoint> curve;
};

/// A row's time for a picture of `size`, so that all rows of a scene stand for the same work.
DeviceTime time_at_size(const BenchRow& row, Size size);

/// The devices that drew the scene correctly, the fastest first.
std::vector<DeviceTime> times_for_scene(const BenchReport& report, const std::string& scene,
                                        Size size, std::span<const DeviceEntry> devices);

/// Whether two times differ by less than a tenth, or by less than the spread of either.
bool is_tie(double a_ms, double a_spread, double b_ms, double b_spread);
bool is_tie(const DeviceTime& a, const DeviceTime& b);

/// A built-in place's name, or "zoom 4,000".
std::string short_name(const View& view);
/// Such as "Mandelbrot at −0.74364 + 0.13183i, zoom 4,000".
std::string view_title(const View& view);

}  // namespace mscope
