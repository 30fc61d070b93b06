#pragma once

#include <cstdint>

// The native engine's loops say how much they do, so that a job's time can be told with no clock.

namespace mscope::cpu {

/// What one pixel does.
enum class Work {
  direct_step,
  perturbed_step,
  node,  ///< It enters a node of the skip tree.
  skip,
  rebase,
  period,       ///< Of a return map.
  instruction,  ///< Of a typed formula.
};

class WorkMeter {
 public:
  virtual ~WorkMeter() = default;
  /// May throw, which ends the block as a cancellation does.
  virtual void add(Work kind, int64_t amount) = 0;
};

/// Null unless this thread is weighing a job.
inline thread_local WorkMeter* work_meter = nullptr;

inline void count_work(Work kind, int64_t amount) {
  if (work_meter != nullptr) [[unlikely]]
    work_meter->add(kind, amount);
}

}  // namespace mscope::cpu
