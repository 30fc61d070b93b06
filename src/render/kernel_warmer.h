#pragma once

#include <future>

#include "engine/engine.h"

namespace mscope {

/// Makes an engine build and try a formula's kernel on another thread, since a compiler may take
/// seconds and cannot be stopped. Only the destructor waits for that thread.
class KernelWarmer {
 public:
  explicit KernelWarmer(Engine& engine) : engine_(engine) {}

  /// Returns true if the engine can draw the job with no long wait. Otherwise the engine is at work
  /// on this kernel or an earlier one, and must be left alone until a call returns true. Its sample
  /// layer is overwritten. Throws the DeviceError that computing the job would have thrown.
  bool ask_for(const Job& job);

  /// Whether any warmer's thread is running.
  static bool any_at_work();

 private:
  /// The same for jobs that differ only in their parameters. It is empty for z^2 + c.
  static std::string kernel_of(const Job& job);
  void start(Job job);
  /// Returns false if the thread is still running after `patience`.
  bool collect(const std::string& wanted, std::chrono::milliseconds patience);

  Engine& engine_;
  std::string warm_;
  std::string warming_;
  std::future<void> work_;
};

}  // namespace mscope
