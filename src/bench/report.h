#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/geometry.h"

namespace mscope {

/// Where a frame's time goes. Each part has a stopwatch of its own, and so has the whole frame.
struct FrameParts {
  double orbit_ms = 0;      ///< The reference orbit and its tables.
  double iteration_ms = 0;  ///< With the launches, and sending a new orbit to the device.
  double colouring_ms = 0;  ///< Fitting the palette to a survey, and painting.
  double handover_ms = 0;

  double sum() const { return orbit_ms + iteration_ms + colouring_ms + handover_ms; }
};

/// What varies along a row's curve.
enum class Sweep {
  none,
  size,   ///< The picture's height in pixels, at the scene's shape.
  depth,  ///< The decades of zoom, from the whole set down to the scene.
};

struct CurvePoint {
  double at = 0;        ///< As its Sweep says.
  double frame_ms = 0;  ///< With the orbit reused.
  double spread = 0;
};

/// One device, route and precision on one scene. Times are medians.
struct BenchRow {
  std::string scene;
  std::string formula;
  bool deep = false;
  std::string device;  ///< The id.
  std::string device_name;
  std::string device_title;  ///< From title_of().
  std::string route;         ///< "none" with no display.
  std::string precision;
  Size size;
  int64_t iterations = 0;
  int runs = 0;
  double frame_ms = 0;
  double p99_ms = 0;
  double spread = 0;        ///< The range between the quartiles of frame_ms, over its median.
  double kernel_ms = 0;     ///< event_ms, or wall_ms where the driver's clock is wrong.
  double colouring_ms = 0;  ///< The part of kernel_ms that is not iteration.
  double event_ms = 0;      ///< The kernels by the driver's clock.
  double wall_ms = 0;       ///< The same by the wall clock, which sees the launches too.
  double handover_ms = 0;
  double reference_ms = 0;
  double with_reference_ms = 0;  ///< A frame and its orbit.
  FrameParts parts;              ///< Of that time.
  bool perturbed = false;
  bool paired = false;  ///< As in Arithmetic.
  std::vector<CurvePoint> curve;
  double speedup = 0;      ///< Over the native engine's best row for the scene; 0 without one.
  double peak_share = 0;   ///< Of the fma peak, at 4 instructions a step; only without shortcuts.
  bool checked = false;    ///< Its picture was right. The verdict ignores other rows.
  int exact_pixels = 0;    ///< How many pixels agreed with the scene's stored exact counts.
  std::string limited_by;  ///< A sentence on where the time goes.
  /// Clocks that disagree, a failure, a size cut to fit the budget.
  std::vector<std::string> warnings;

  double nanoseconds_per_pixel() const { return frame_ms * 1e6 / static_cast<double>(size.area()); }
};

struct TransferRow {
  std::string device;
  std::string direction;  ///< "host-to-device", "device-to-host" or "on-device".
  std::string memory;     ///< "pageable", "pinned" or "device".
  size_t bytes = 0;
  double gb_per_s = 0;
  std::string warning;
};

struct BenchDevice {
  std::string id;
  std::string name;
  std::string driver;
  std::string note;  ///< Such as "the same card as cl:0.0".
  double f32_gflops = 0;
  double f64_gflops = 0;
  int compute_units = 0;  ///< The native engine's are threads.
  int float_lanes = 0;    ///< In one vector of the native engine; 0 for other devices.
};

struct BenchReport {
  std::string display;  ///< The GL renderer; empty with no display.
  std::vector<BenchDevice> devices;
  std::vector<BenchRow> results;
  std::vector<TransferRow> transfers;
  std::vector<std::string> notes;
};

/// About three significant digits, with no exponent; empty for 0.
std::string figure(double value);

/// Fills in each row's `speedup` and `limited_by`.
void interpret(BenchReport& report);

/// A sentence each for shallow and deep views, naming the fastest device.
std::vector<std::string> verdict(const BenchReport& report);

std::string to_text(const BenchReport& report);
std::string to_markdown(const BenchReport& report);
std::string to_csv(const BenchReport& report);
std::string to_json(const BenchReport& report);

/// The rows that `report` shares with an earlier to_json(), and how each changed.
/// Throws InputError.
std::string compare_with(const BenchReport& report, std::string_view old_json);

}  // namespace mscope
