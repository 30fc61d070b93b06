#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <vector>

namespace mscope {

/// Shares out work that takes only microseconds, which is less than parallel_for needs to wake a
/// thread. Its helpers spin between calls, and sleep when the calls stop.
class Crew {
 public:
  /// `threads` includes the caller's. The others start at the first run().
  explicit Crew(int threads) : threads_(threads) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  int threads() const { return threads_; }

  /// Calls work(part) for each part below `parts`, and waits for them all. It must not throw.
  void run(int parts, const std::function<void(int)>& work);

 private:
  static constexpr int dismissed = -1;

  bool do_one_part();
  void help();

  int threads_;
  const std::function<void(int)>* work_ = nullptr;
  std::atomic<int> unclaimed_ = 0;
  std::atomic<int> unfinished_ = 0;
  std::vector<std::jthread> helpers_;
};

}  // namespace mscope
