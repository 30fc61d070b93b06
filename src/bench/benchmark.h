#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/progress.h"
#include "bench/report.h"
#include "bench/scenes.h"
#include "colour/colouring.h"
#include "present/gl_context.h"
#include "probe/machine.h"

namespace mscope {

struct BenchPlan {
  std::vector<BenchScene> scenes;
  Size size{960, 540};
  DeviceRequest
      requested;  ///< "auto" measures every usable device, and an absent route every route.
  Precision precision = Precision::automatic;  ///< `automatic` measures both.
  bool best_only = false;  ///< One row a device and scene: its best route, at automatic precision.
  Colouring colouring;
  Traces extra_traces;  ///< Computed although the colouring does not need them.
  bool shortcuts = true;
  bool baseline = false;
  bool transfers = true;
  /// Each frame computes its own orbit, as after a jump, unless one outlasts half a row's budget.
  bool fresh_orbits = false;
  Sweep sweep = Sweep::none;
  /// A row runs for about this long. Where one frame would take many times as long, its size is
  /// cut, unless the plan names the device.
  double row_budget_ms = 500;
};

/// Times one row at a time. `context` is current on the calling thread, or null to leave routes
/// out. After a stop it returns the rows that it has. Throws InputError for a device that does not
/// exist, and std::runtime_error when what the plan names cannot be had.
BenchReport run_benchmark(const BenchPlan& plan, const Machine& machine, GlContext* context,
                          const Progress& progress = {}, const std::stop_token& stop = {});

}  // namespace mscope
