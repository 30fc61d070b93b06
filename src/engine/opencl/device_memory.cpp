#include "engine/opencl/device_memory.h"

#include <fmt/format.h>

#include <map>

#include "engine/opencl/opencl.h"

namespace mscope {

namespace {

constexpr size_t megabyte = size_t{1} << 20;

/// An eighth is left for the window's textures and the driver. Memory that the device shares with
/// the desktop is also what every other program runs in, so half of any large amount is left.
size_t usable_bytes(const cl::Device& device) {
  // For AMD's integrated GPUs, some versions of Mesa count only the firmware's small share.
  const size_t all = std::max(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
                              device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>());
  // OpenCL 2.0 deprecated the question, so a driver that does not answer is taken to share.
  cl_bool shared = CL_TRUE;
  clGetDeviceInfo(device(), CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof shared, &shared, nullptr);
  return std::min(all - all / 8, shared == CL_TRUE ? std::max(all / 2, 1024 * megabyte) : all);
}

}  // namespace

std::shared_ptr<MemoryBudget> MemoryBudget::of(const DeviceFacts& facts, const cl::Device& device) {
  const size_t bytes = usable_bytes(device);
  static std::mutex mutex;
  static std::map<cl_device_id, std::weak_ptr<MemoryBudget>> budgets;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<MemoryBudget> budget = budgets[device()].lock();
  if (!budget) budgets[device()] = budget = std::make_shared<MemoryBudget>(facts.name, bytes);
  return budget;
}

size_t MemoryBudget::total() const {
  const std::scoped_lock lock(mutex_);
  return total_;
}

size_t MemoryBudget::left() const {
  const std::scoped_lock lock(mutex_);
  return total_ - std::min(taken_, total_);
}

void MemoryBudget::take(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (taken_ + bytes > total_) {
    throw TooLargeForDevice(
        fmt::format("this view needs {} MB or more of the device's memory, and {} MB can be had",
                    divide_up(taken_ + bytes, megabyte), total_ / megabyte),
        "clCreateBuffer", CL_MEM_OBJECT_ALLOCATION_FAILURE, device_name_);
  }
  last_asked_ = taken_ += bytes;
}

void MemoryBudget::give_back(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  taken_ -= bytes;
}

bool MemoryBudget::lower() {
  const std::scoped_lock lock(mutex_);
  if (total_ <= megabyte) return false;
  total_ = std::max(std::min(total_, last_asked_) / 4 * 3, megabyte);
  return true;
}

// Some drivers allocate a buffer only at its first use, so the first code can come from any call.
// The others have further meanings elsewhere.
bool is_out_of_memory(const DeviceError& error) {
  return error.code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
         (error.call == "clCreateBuffer" &&
          (error.code == CL_OUT_OF_RESOURCES || error.code == CL_OUT_OF_HOST_MEMORY));
}

const cl::Buffer& GrowingBuffer::reserve(const ClSession& session, size_t bytes,
                                         cl_mem_flags flags) {
  if (bytes <= capacity()) return buffer_;
  let_go(*this);
  if (bytes > session.largest_buffer) {
    throw TooLargeForDevice(
        fmt::format("this view needs a buffer of {} MB, and the device allows {} MB",
                    divide_up(bytes, megabyte), session.largest_buffer / megabyte),
        "clCreateBuffer", CL_INVALID_BUFFER_SIZE, session.facts.name);
  }
  session.memory->take(bytes);
  std::unique_ptr<MemoryBudget, GiveBack> claim(session.memory.get(), {bytes});
  buffer_ = cl::Buffer(session.context, flags, bytes);
  claim_ = std::move(claim);
  return buffer_;
}

}  // namespace mscope
