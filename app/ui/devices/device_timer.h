#pragma once

#include <map>

#include "app/ui/devices/comparison.h"
#include "app/ui/picture/pane_grid.h"
#include "bench/benchmark.h"

namespace mscope {

/// Runs benchmarks in the background, and keeps each device's latest time for the current view.
/// The panes stop during a benchmark, so that they take no time from the device under test.
class DeviceTimer {
 public:
  DeviceTimer(GlContext& context, const DeviceSelector& devices, PaneGrid& panes);

  /// Runs the plan, and puts the result in `report`, and any times of this view in `latest_ms`.
  void run_report(BenchPlan plan);
  /// A plan for the picture on the screen, at its size and limit and in its colours.
  BenchPlan current_view_plan() const;

  /// The time to show for a pane's finished picture: its device's entry in `latest_ms`, if any.
  double time_of(const Pane& pane) const;
  /// The report's devices on one of its scenes, the fastest first.
  std::vector<DeviceTime> times(const BenchScene& scene) const;
  /// Whether the report is of a view that the window has since left.
  bool report_is_outdated() const { return reported_ && reported_ != shown_; }

  /// Call once a frame, after the panes' update.
  void update();

  BackgroundJob job;
  std::optional<BenchReport> report;
  BenchPlan report_plan;
  bool report_is_partial = false;
  std::map<std::string, double> latest_ms;  ///< By device id. Compare's, where it has one.

 private:
  /// What a time depends on, apart from the device.
  struct Picture {
    View view;
    Size size;
    Traces traces;

    bool operator==(const Picture&) const = default;
  };

  void take_compared_times();
  void take_time(const Pane& pane);

  GlContext& window_context_;
  const DeviceSelector& devices_;
  PaneGrid& panes_;
  std::unique_ptr<GlContext> context_;
  Picture shown_;
  std::optional<Picture> reported_;  ///< Absent unless the report is of the window's picture.
};

}  // namespace mscope
