#pragma once

#include <string>
#include <string_view>

#include "engine/engine.h"

namespace mscope {

struct SelfTest {
  DeviceFacts
      device;  ///< With its rates and `truncates_loops`, and without doubles if they failed.
  std::string build_log;
  std::string
      clock_problem;  ///< How event times disagree with the wall clock; empty if they agree.
};

/// Builds the kernels of plain z^2 + c, tries each, and measures the device. An engine tries other
/// kernels when they are first needed.
/// `step` is called with the name of each step as it starts. Throws DeviceError, whose message
/// includes the build log if a build failed.
SelfTest run_self_test(const DeviceFacts& device, void (*step)(const char* name) = nullptr);

/// How a driver's event times disagree with the wall clock. Empty when they agree, or when the time
/// is too short to tell.
std::string clock_disagreement(const KernelTime& time);

}  // namespace mscope
