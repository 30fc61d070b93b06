#pragma once

#include "engine/opencl/launcher.h"

namespace mscope {

/// The device's copy of a reference, in the number type of a job.
// NOLINTNEXTLINE(bugprone-exception-escape): the OpenCL bindings' move assignment may throw
class ReferenceBuffers {
 public:
  /// Uploads only when the reference, the arithmetic or the stretch's axis has changed. Throws
  /// TooLargeForDevice when the reference does not fit.
  void update(Launcher& launcher, const Job& job);

  cl::Buffer orbit;
  cl::Buffer nodes;
  cl::Buffer start_values;
  cl::Buffer roots;

 private:
  template <class Real>
  void upload(Launcher& launcher, const Job& job);

  std::weak_ptr<const Reference> reference_;
  Arithmetic arithmetic_;
  std::complex<double> dc_axis_;
};

}  // namespace mscope
