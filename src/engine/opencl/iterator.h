#pragma once

#include <climits>
#include <map>

#include "engine/opencl/launch_sizer.h"
#include "engine/opencl/launcher.h"
#include "engine/opencl/reference_buffers.h"
#include "engine/opencl/typed_buffers.h"

namespace mscope {

/// Runs the iteration kernels over tiles, slice by slice.
class Iterator {
 public:
  explicit Iterator(Launcher& launcher);

  struct Request {
    Tile tile;
    int most_budget = INT_MAX;  ///< Makes the pixels pause and resume sooner than they need to.
    bool only_lost = false;     ///< Leaves the samples that an earlier call has finished.
  };

  /// Returns the samples that a deep typed formula has lost.
  std::vector<kernel::Sample> compute(const Job& job, const Request& request,
                                      const DeviceFrame& frame, const std::stop_token& stop);
  /// Puts such samples in the frame, once they have been repaired.
  void store(const Job& job, const Tile& tile, const DeviceFrame& frame,
             std::span<const kernel::Sample> repaired);

  /// Frees the device's memory for other uses. The next compute() takes what it needs again.
  void release_memory();

 private:
  struct Pass {
    Tile tile;
    int number = 0;
    int64_t done = 0;
    int budget = 0;
    /// How many samples the previous launch paused. Kernels that do not pack report 1 for any.
    int paused = 0;
    int paused_at_back = 0;  ///< Those of them that are at the back of their list.
    int started = 0;         ///< How many samples that launch began with.
    bool only_lost = false;
  };

  /// Returns the launch's milliseconds.
  template <class Structs>
  double launch(const Job& job, const Pass& pass, const DeviceFrame& frame);
  /// How many samples' states the device has room for.
  size_t most_states(const Variant& variant) const;
  /// Moves `pass` on from a launch's samples to those that it paused.
  void count_paused(const Job& job, Pass& pass);
  bool packs_pixels(const Job& job) const;

  Launcher& launcher_;
  ReferenceBuffers reference_;
  TypedBuffers typed_;
  /// Pixels' states between launches. A kernel that packs them reads one buffer and fills the
  /// other.
  std::array<GrowingBuffer, 2> states_;
  cl::Buffer unfinished_;
  std::array<uint32_t, 2> unfinished_before_{};  // At the front of a list, and at its back.
  std::map<Method, LaunchSizer> sizers_;
  Variant sized_variant_;
};

}  // namespace mscope
