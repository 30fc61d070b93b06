#pragma once

#include <optional>

#include "bench/picture_check.h"
#include "bench/report.h"
#include "present/presenter.h"
#include "render/renderer.h"

namespace mscope {

/// Draws and times frames on one device, by one route if there is a display. Throws DeviceError.
class FrameTimer {
 public:
  /// `context` is null to leave the route out.
  FrameTimer(const Choice& choice, GlContext* context, ReferenceCache& references);

  Engine& engine() { return presenter_ ? presenter_->engine() : *engine_; }

  /// How long the workload's frame is likely to take, from a small picture of the same view.
  double estimate_ms(const Workload& workload, const std::stop_token& stop);

  /// Warms up, draws frames for about `budget_ms`, and fills in the row's times. Unless orbits are
  /// fresh, the row must come with its `reference_ms`.
  void measure(const Workload& workload, double budget_ms, BenchRow& row,
               const std::stop_token& stop);

  /// What is wrong with the last frame's counts or texture, if anything.
  std::optional<std::string> fault(const NativeGrid& native_grid);

  /// The iterations that the last frame would take with no shortcuts.
  double steps(int64_t limit);

 private:
  struct FrameTime {
    double whole_ms = 0;
    FrameParts parts;
    KernelTime painting;
    KernelTime kernel;  ///< Painting included.
  };

  void prepare(const Workload& workload, const std::stop_token& stop);
  void compute(const Workload& workload, int step, const std::stop_token& stop);
  FrameTime draw(const Workload& workload, const std::stop_token& stop);

  std::vector<DeviceFacts> helpers_;
  ReferenceCache& references_;
  std::optional<ReferenceCache> fresh_references_;  ///< Takes its place for fresh orbits.
  std::unique_ptr<Presenter> presenter_;
  std::unique_ptr<Engine> engine_;
  Precision precision_ = Precision::automatic;
  std::optional<Renderer> renderer_;
  EscapeData survey_;
  Shading shading_;
  std::shared_ptr<const Texture> texture_;
};

}  // namespace mscope
