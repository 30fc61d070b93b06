#pragma once

#include <cstdint>

#include "base/geometry.h"
#include "device/facts.h"
#include "fractal/job.h"

namespace mscope {

/// Sizes launches. A launch gives each sample a budget of steps, so its worst case is known
/// beforehand and stays far from any watchdog; measured times then steer it towards a few
/// milliseconds.
class Slicer {
 public:
  struct Slice {
    int rows = 0;
    int budget = 0;
  };

  /// A kernel that `packs` its unfinished pixels gains from a short first launch.
  Slicer(const DeviceFacts& device, Arithmetic arithmetic, bool packs);

  /// How many of the remaining rows to start, and with what budget. `most_samples` is as many as
  /// there is memory to pause.
  Slice first_launch(Size remaining, int64_t limit, size_t most_samples) const;
  void note_first_launch(double milliseconds);

  /// Samples only ever finish, so a launch takes no longer for each step than the one before it.
  int next_budget(int budget, double milliseconds) const;

 private:
  bool direct_;
  bool packs_;
  double steps_per_ms_;
  double target_ms_;
  double worst_case_ms_;
  int least_budget_;
  int most_budget_;
};

}  // namespace mscope
