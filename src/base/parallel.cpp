#include "base/parallel.h"

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "base/progress.h"
#include "base/system.h"

namespace mscope {

namespace {

/// Waking a core takes as long as a small loop, so a thread looks out this long for the next loop
/// before it sleeps.
constexpr std::chrono::microseconds watch_time(300);

/// The pool's mutex is held only for moments, which are not worth a sleep.
void lock_soon(std::unique_lock<std::mutex>& lock) {
  for (int tries = 0; tries < 20; ++tries) {
    if (lock.try_lock()) return;
    std::this_thread::yield();
  }
  lock.lock();
}

class ThreadPool {
 public:
  ThreadPool() {
    for (int i = processor_threads(); i > 0; --i) threads_.emplace_back([this] { serve(); });
  }

  void run(size_t count, const std::function<void(size_t)>& work) {
    Loop loop{work, count};
    std::unique_lock lock(mutex_);
    waiting_.push_back(&loop);
    // If another loop is running, the caller works on its own loop too. The pool's threads may all
    // be busy with that loop's long items, such as a poster's blocks.
    const bool pool_is_busy = ++running_loops_ > 1;
    lock.unlock();
    ++arrivals_;
    arrivals_.notify_all();
    lock_soon(lock);
    if (pool_is_busy) work_on(loop, lock, true);
    loop.ended.wait(lock, [&] { return loop.threads == 0 && loop.next >= count; });
    --running_loops_;
    if (loop.failure) std::rethrow_exception(loop.failure);
  }

 private:
  struct Loop {
    const std::function<void(size_t)>& work;
    const size_t count;
    std::atomic<size_t> next = 0;
    int threads = 0;
    std::exception_ptr failure;
    std::condition_variable ended;
  };

  /// Runs items of the loop. Unless `to_the_end` is set, it returns after one item while several
  /// loops are running, so that the loops take turns on the pool's threads.
  void work_on(Loop& loop, std::unique_lock<std::mutex>& lock, bool to_the_end) {
    ++loop.threads;
    lock.unlock();
    std::exception_ptr failure;
    try {
      for (size_t item = loop.next++; item < loop.count; item = loop.next++) {
        loop.work(item);
        if (!to_the_end && running_loops_ > 1) break;
      }
    } catch (...) {
      failure = std::current_exception();
      loop.next = loop.count;
    }
    lock_soon(lock);
    if (!loop.failure) loop.failure = std::move(failure);
    const bool all_started = loop.next >= loop.count;
    if (all_started) waiting_.remove(&loop);
    if (--loop.threads == 0 && all_started) loop.ended.notify_one();
  }

  [[noreturn]] void serve() {
    lower_thread_priority();
    std::unique_lock lock(mutex_, std::defer_lock);
    for (;;) {
      const uint32_t seen = arrivals_;
      lock_soon(lock);
      while (!waiting_.empty()) {
        waiting_.splice(waiting_.end(), waiting_, waiting_.begin());
        work_on(*waiting_.back(), lock, false);
      }
      lock.unlock();
      const Clock::time_point bedtime = Clock::now() + watch_time;
      while (arrivals_ == seen && Clock::now() < bedtime) std::this_thread::yield();
      arrivals_.wait(seen);
    }
  }

  std::mutex mutex_;
  std::atomic<uint32_t> arrivals_ = 0;  // Of loops.
  std::list<Loop*> waiting_;  // The loops with items not yet started, in the order of their turns.
  std::atomic<int> running_loops_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  if (count == 1) return work(0);
  // It is never destroyed, so a loop may still run while static objects are being destroyed.
  static auto* const pool = new ThreadPool;
  if (count > 0) pool->run(count, work);
}

}  // namespace mscope
