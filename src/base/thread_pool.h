#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace mscope {

/// One low-priority thread per core, asleep between jobs.
class ThreadPool {
 public:
  ThreadPool();

  int size() const { return static_cast<int>(threads_.size()); }

  /// Calls work(item, thread) for each item below `count`, in rising order, and waits for them all.
  /// The first exception ends the job and is rethrown here. One caller at a time.
  void for_each(size_t count, const std::function<void(size_t item, int thread)>& work);

 private:
  void serve(const std::stop_token& stop, int thread);

  std::mutex mutex_;
  std::condition_variable_any started_;
  std::condition_variable finished_;
  const std::function<void(size_t, int)>* work_ = nullptr;
  size_t count_ = 0;
  std::atomic<size_t> next_ = 0;
  int busy_ = 0;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;
};

}  // namespace mscope
