#pragma once

#include <array>

#include "engine/opencl/opencl.h"

namespace mscope {

/// The device's copy of a reference, in the number type of a job.
// NOLINTNEXTLINE(bugprone-exception-escape): the OpenCL bindings' move assignment may throw
class ReferenceBuffers {
 public:
  /// Uploads only when the reference, the arithmetic or the stretch's axis has changed. Throws
  /// TooLargeForDevice when the reference does not fit.
  void update(const ClSession& session, const Job& job);

  /// Each buffer of the orbit starts `steps_per_buffer` after the one before. A device may refuse
  /// to put more than a quarter of its memory in one.
  std::array<GrowingBuffer, 3> orbit;
  int32_t steps_per_buffer = 0;
  GrowingBuffer nodes;
  GrowingBuffer start_values;
  GrowingBuffer roots;

 private:
  template <class Structs>
  void upload(const ClSession& session, const Job& job);
  template <class Structs>
  void upload_orbit(const ClSession& session, const Reference& reference);

  std::weak_ptr<const Reference> reference_;
  Arithmetic arithmetic_;
  std::complex<double> dc_axis_;
};

}  // namespace mscope
