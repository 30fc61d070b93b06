#pragma once

#include <cstdint>

#include "base/geometry.h"
#include "device/facts.h"
#include "engine/opencl/program_source.h"

namespace mscope {

/// Chooses the size of each launch. A launch gives each sample a budget of steps, so its longest
/// possible time is known beforehand and stays far below any watchdog's limit. Measured times then
/// steer launches towards 8 ms on a GPU and 20 ms on a CPU.
class LaunchSizer {
 public:
  struct Slice {
    int rows = 0;
    int budget = 0;
  };

  /// `packs` says that the kernel packs its unfinished pixels into a list. It then gets a short
  /// first launch, so that the pixels which escape early are soon out of the way.
  LaunchSizer(const DeviceFacts& device, Arithmetic arithmetic, const Variant& variant, bool packs);

  /// How many of the remaining rows to start, and with what budget. `most_samples` is the number of
  /// samples whose state fits in memory between launches.
  Slice first_launch(Size remaining, int64_t limit, size_t most_samples) const;
  void note_first_launch(double milliseconds);

  /// The budget for resuming the paused samples, scaled from the last launch's budget and time.
  /// That is safe because their number never grows, so a step can only get cheaper. `left` is the
  /// share of that launch's samples that it paused.
  int next_budget(int budget, double milliseconds, double left) const;

 private:
  bool direct_;
  bool packs_;
  bool idles_lanes_;  // Whether launches are kept short while many samples finish.
  int block_;
  double steps_per_ms_;
  double target_ms_;
  double worst_case_ms_;
  int least_budget_;
  int most_budget_;
};

}  // namespace mscope
