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
  explicit Crew(int threads) : threads_(threads), posts_(threads) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  int threads() const { return threads_; }

  /// Calls work(part) for each of one or more parts, and waits for them all. It must not throw.
  void run(int parts, const std::function<void(int)>& work);

 private:
  enum class State { idle, offered, working, dismissed };

  /// Each helper waits on a cache line of its own, and always gets the same part, whose data may
  /// still be in its cache.
  struct alignas(128) Post {
    std::atomic<State> state = State::idle;
  };

  void try_part(int part);
  void help(int part);

  int threads_;
  const std::function<void(int)>* work_ = nullptr;
  std::vector<Post> posts_;  // One for each thread, though the caller's is not used.
  std::vector<std::jthread> helpers_;
};

}  // namespace mscope
