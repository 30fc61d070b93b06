#pragma once

#include <map>

#include "app/ui/stage.h"
#include "bench/benchmark.h"

namespace mscope {

/// Runs benchmarks in the background, and keeps each device's latest time for the current view.
class Measurer {
 public:
  Measurer(GlContext& context, Stage& stage);

  /// Into `report`. The panes rest meanwhile, so that they take nothing from the device under test.
  void measure(BenchPlan plan);
  /// Into `latest_ms`.
  void time_all_devices();

  /// The picture on the screen, with the limit that it is drawn at.
  BenchScene current_scene() const;

  /// Call once a frame, after the stage's update.
  void update();

  Task task;
  std::optional<BenchReport> report;
  bool report_is_partial = false;
  std::map<std::string, double> latest_ms;  ///< By device id.

 private:
  void start(BenchPlan plan, std::function<void(const BenchReport&, bool stopped)> deliver);

  GlContext& window_context_;
  Stage& stage_;
  std::unique_ptr<GlContext> context_;
  View timed_view_;
  Size timed_size_;
};

}  // namespace mscope
