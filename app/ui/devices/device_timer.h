#pragma once

#include <map>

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
  /// A plan for the picture on the screen, at its size and limit.
  BenchPlan current_view_plan() const;

  /// Call once a frame, after the panes' update.
  void update();

  BackgroundJob job;
  std::optional<BenchReport> report;
  Size report_size;  ///< What the report's plan asked for.
  bool report_is_partial = false;
  std::map<std::string, double> latest_ms;  ///< By device id.

 private:
  GlContext& window_context_;
  const DeviceSelector& devices_;
  PaneGrid& panes_;
  std::unique_ptr<GlContext> context_;
  View timed_view_;
  Size timed_size_;
  bool view_is_compared_ = false;
};

}  // namespace mscope
