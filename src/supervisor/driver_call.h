#pragma once

#include "device/facts.h"
#include "supervisor/messages.h"

namespace mscope {

/// Marks the time that a thread spends in a device's driver, so that the parent process can tell
/// which device crashed or hung. Calls may nest, and the end of an inner one counts as progress.
/// This only measures stalls: max_stall_ms in supervisor.cpp says when one is a hang.
class DriverCall {
 public:
  enum class Activity {
    computing,
    compiling,  ///< Its first minutes are no stall.
    sharing,    ///< The driver works with OpenGL's textures, in inner calls too.
  };

  explicit DriverCall(const DeviceFacts& device, Activity activity = Activity::computing);
  DriverCall(const DriverCall&) = delete;
  DriverCall& operator=(const DriverCall&) = delete;
  ~DriverCall();

  /// Tells the thread's current call that the driver has answered.
  static void note_progress();

  /// Until this is called, in a process that has a ParentLink, calls are not reported.
  static void start_reporting();

 private:
  [[noreturn]] static void report_stalls();

  DriverUse use_;
  double compiling_ms_left_ = 0;
  DriverCall* outer_ = nullptr;
  bool reported_ = false;
};

}  // namespace mscope
