#pragma once

#include <CL/opencl.hpp>
#include <memory>
#include <string>
#include <utility>

#include "base/error.h"
#include "engine/engine.h"
#include "engine/opencl/device_memory.h"
#include "supervisor/driver_call.h"

namespace mscope {

/// "CL_INVALID_CONTEXT (-34)", or "unknown error (-9999)".
std::string describe_cl_code(int code);

/// "clCreateContext failed with CL_INVALID_CONTEXT (-34)", with the parts kept in its fields.
DeviceError cl_failure(const std::string& call, int code, const std::string& device);

/// Runs `work` as a DriverCall, and turns the bindings' exceptions into DeviceError.
template <class Work>
auto with_driver(const DeviceFacts& device, Work&& work) {
  const DriverCall call(device);
  try {
    return work();
  } catch (const cl::Error& error) {
    throw cl_failure(error.what(), error.err(), device.name);
  }
}

/// Releases the OpenCL handles in `holder`, ignoring errors. Call it before assigning a new handle:
/// when a release fails, the bindings' assignment throws and keeps the old handle, which would then
/// be released twice.
template <class Holder>
void let_go(Holder& holder) {
  const Holder last = std::exchange(holder, {});
}

/// The handle for the facts' platform and device indices. Throws DeviceError.
cl::Device find_cl_device(const DeviceFacts& device);

/// One device with the context and the in-order profiling queue that an engine works on.
struct ClSession {
  /// Makes a plain context when `shared_context` is null. Throws DeviceError.
  explicit ClSession(const DeviceFacts& device_facts, const cl::Context& shared_context = {});

  DeviceFacts facts;
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
  std::shared_ptr<MemoryBudget> memory;
  size_t largest_buffer = 0;  ///< The most bytes that one buffer may hold.
};

std::unique_ptr<Engine> make_opencl_engine(const ClSession& session);

}  // namespace mscope
