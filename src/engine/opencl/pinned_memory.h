#pragma once

#include "engine/opencl/opencl.h"

namespace mscope {

/// Host memory that the device reaches without a staging copy. OpenCL has no call to pin memory,
/// but drivers pin a CL_MEM_ALLOC_HOST_PTR buffer, so this keeps such a buffer mapped.
class PinnedMemory {
 public:
  PinnedMemory(const ClSession& session, size_t bytes)
      : queue_(session.queue),
        data_(queue_.enqueueMapBuffer(
            buffer_.reserve(session, bytes, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR), CL_TRUE,
            CL_MAP_READ | CL_MAP_WRITE, 0, bytes)) {}
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;

  // Uses the C API, not the bindings, which would throw if the device has been lost.
  ~PinnedMemory() {
    clEnqueueUnmapMemObject(queue_(), buffer_.get()(), data_, 0, nullptr, nullptr);
    clFinish(queue_());
  }

  void* data() const { return data_; }
  size_t size() const { return buffer_.capacity(); }

 private:
  cl::CommandQueue queue_;
  GrowingBuffer buffer_;
  void* data_;
};

}  // namespace mscope
