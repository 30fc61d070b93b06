#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace mscope {

/// Rewrites one file on a thread of its own, so that a slow disk never holds up a frame. A newer
/// write replaces a write that has not begun, and the destructor waits for the last write.
class BackgroundWriter {
 public:
  BackgroundWriter();

  void submit(std::function<void()> write);

  /// Rethrows a failed write's exception, once. Further failures are ignored until a write
  /// succeeds.
  void check();

 private:
  void serve(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any submitted_;
  std::function<void()> next_;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace mscope
