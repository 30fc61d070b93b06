#pragma once

#include "engine/opencl/launcher.h"

namespace mscope {

struct Reference;

/// What the kernel of a typed formula reads besides its Launch, and its list of lost pixels.
// NOLINTNEXTLINE(bugprone-exception-escape): the OpenCL bindings' move assignment may throw
class TypedBuffers {
 public:
  /// Sends the job's arguments, and its reference unless the device has that.
  void update(const ClSession& session, const Job& job);
  /// Empties the list, with room for this many samples.
  void expect_losses(const ClSession& session, size_t samples);
  /// Appends the list.
  void take_losses(const ClSession& session, int frame_width,
                   std::vector<kernel::Sample>& samples) const;

  GrowingBuffer arguments, lost;
  std::array<GrowingBuffer, 3> tables;

 private:
  template <class T>
  void send(const ClSession& session, const Job& job);

  std::weak_ptr<const void> sent_tables_;
};

}  // namespace mscope
