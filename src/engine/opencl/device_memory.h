#pragma once

#include <CL/opencl.hpp>
#include <memory>
#include <mutex>

#include "base/error.h"
#include "device/facts.h"

namespace mscope {

/// How much of a device's memory this process may take. All engines on the device share one.
class MemoryBudget {
 public:
  /// The device's budget, which lasts for as long as anything holds it.
  static std::shared_ptr<MemoryBudget> of(const DeviceFacts& facts, const cl::Device& device);

  MemoryBudget(std::string device_name, size_t bytes)
      : device_name_(std::move(device_name)), total_(bytes) {}

  size_t total() const;
  size_t left() const;

  /// Throws TooLargeForDevice if the bytes are more than are left.
  void take(size_t bytes);
  void give_back(size_t bytes);

  /// The driver had less room than was last asked for, perhaps because other programs hold some.
  /// Returns false if the budget was too small for anything already.
  bool lower();

 private:
  const std::string device_name_;
  mutable std::mutex mutex_;
  size_t total_;
  size_t taken_ = 0;
  size_t last_asked_ = 0;  // What was taken, just after the latest take().
};

/// Whether the error is a driver's way of saying that it is out of memory.
bool is_out_of_memory(const DeviceError& error);

struct ClSession;

/// Device memory within the budget. It grows when it must, losing its contents.
// NOLINTNEXTLINE(bugprone-exception-escape): the OpenCL bindings' move assignment may throw
class GrowingBuffer {
 public:
  const cl::Buffer& reserve(const ClSession& session, size_t bytes,
                            cl_mem_flags flags = CL_MEM_READ_WRITE);
  const cl::Buffer& get() const { return buffer_; }
  size_t capacity() const { return claim_ ? claim_.get_deleter().bytes : 0; }

 private:
  struct GiveBack {
    void operator()(MemoryBudget* budget) const { budget->give_back(bytes); }
    size_t bytes;
  };

  std::unique_ptr<MemoryBudget, GiveBack> claim_;
  cl::Buffer buffer_;
};

}  // namespace mscope
