#pragma once

#include <map>

#include "engine/opencl/launch_sizer.h"
#include "engine/opencl/launcher.h"
#include "engine/opencl/reference_buffers.h"

namespace mscope {

/// Runs the iteration kernels over tiles, slice by slice.
class Iterator {
 public:
  explicit Iterator(Launcher& launcher);

  void compute(const Job& job, const Tile& tile, const DeviceFrame& frame,
               const std::stop_token& stop);

 private:
  struct Pass {
    Tile tile;
    int number = 0;
    int64_t done = 0;
    int budget = 0;
    /// How many samples the previous launch paused. Kernels that do not pack report 1 for any.
    int paused = 0;
  };

  /// Returns the launch's milliseconds.
  template <class Real>
  double launch(const Job& job, const Pass& pass, const DeviceFrame& frame);
  int count_paused(const Job& job, const Pass& pass);
  bool packs_pixels(const Job& job) const;

  Launcher& launcher_;
  ReferenceBuffers reference_;
  /// Pixels' states between launches. A kernel that packs them reads one buffer and fills the
  /// other.
  std::array<GrowingBuffer, 2> states_;
  cl::Buffer unfinished_;
  uint32_t unfinished_before_ = 0;
  std::map<std::pair<bool, Method>, LaunchSizer> sizers_;
  Variant sized_variant_;
};

}  // namespace mscope
