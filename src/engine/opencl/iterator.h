#pragma once

#include <map>

#include "engine/opencl/reference_buffers.h"
#include "engine/opencl/slicer.h"

namespace mscope {

/// One layer of escape data on the device.
struct DeviceFrame {
  Size size;
  cl::Buffer counts;
  cl::Buffer fractions;
};

/// Runs the iteration kernels over tiles, slice by slice.
class Iterator {
 public:
  explicit Iterator(Launcher& launcher);

  void compute(const Job& job, const Tile& tile, const DeviceFrame& frame,
               const std::stop_token& stop);

 private:
  struct Pass {
    Tile tile;
    int64_t done = 0;
    int budget = 0;
  };

  /// Returns the launch's milliseconds.
  template <class Real>
  double launch(const Job& job, const Pass& pass, const DeviceFrame& frame);
  bool is_finished(const Job& job, const Pass& pass);

  Launcher& launcher_;
  ReferenceBuffers reference_;
  GrowingBuffer states_;
  cl::Buffer unfinished_;
  int32_t serial_ = 0;
  std::map<std::pair<bool, Method>, Slicer> slicers_;
};

}  // namespace mscope
