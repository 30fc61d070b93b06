#pragma once

#include <vector>

#include "base/progress.h"
#include "engine/opencl/pinned_memory.h"
#include "engine/opencl/programs.h"

namespace mscope {

template <class>
using ChannelBuffer = cl::Buffer;

/// One layer of escape data on the device. As a kernel's argument, it stands for every listed
/// channel, with a null buffer for each that it lacks.
// NOLINTNEXTLINE(bugprone-exception-escape): the OpenCL bindings' move assignment may throw
struct DeviceFrame : Channels<ChannelBuffer> {
  Size size;
};

/// Starts kernels on a session's queue, and times them by the wall clock and by driver events.
class Launcher {
 public:
  explicit Launcher(const ClSession& cl_session);
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;

  /// Covers `items` with whole work-groups; kernels ignore the excess. `arguments` are those after
  /// the kernel's LAUNCH_COUNTER.
  template <class... Arguments>
  void start(ShapedKernel& shaped, Size items, const Arguments&... arguments) {
    cl_uint index = 0;
    const auto set = [&](const auto& argument) { shaped.kernel.setArg(index++, argument); };
    const auto set_all = [&]<class Argument>(const Argument& argument) {
      if constexpr (std::is_same_v<Argument, DeviceFrame>) {
        for_each_listed_channel(set, argument);
      } else {
        set(argument);
      }
    };
    set(launch_counter_);
    (set_all(arguments), ...);
    enqueue(shaped, items);
  }

  /// Waits for the last kernel, and returns the milliseconds since it was started.
  double wait();

  /// Adds the last kernel's time from its event. Use it in place of wait() when the kernel has
  /// already finished along with other commands, so that the wall clock cannot time it alone.
  void count_by_event();

  KernelTime take_time();

  /// Some drivers report success for a launch that never ran, so every kernel counts itself on the
  /// device. request_launch_count() queues a read of that count. Once a later command has finished,
  /// check_launch_count() throws DeviceError if a launch is missing. Results must not be used
  /// before that check.
  void request_launch_count();
  void check_launch_count() const;

  const ClSession& session;
  Programs programs;

 private:
  void enqueue(ShapedKernel& shaped, Size items);
  double event_milliseconds() const;

  cl::Buffer launch_counter_;
  uint32_t launches_made_ = 0;
  PinnedMemory launches_counted_;
  cl::Event event_;
  Clock::time_point started_;
  KernelTime time_;
};

}  // namespace mscope
