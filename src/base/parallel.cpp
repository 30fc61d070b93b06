#include "base/parallel.h"

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "base/system.h"

namespace mscope {

namespace {

class ThreadPool {
 public:
  ThreadPool() {
    for (int i = processor_threads(); i > 0; --i) {
      threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    }
  }

  void run(size_t count, const std::function<void(size_t)>& work) {
    Loop loop{work, count};
    std::unique_lock lock(mutex_);
    waiting_.push_back(&loop);
    // If another loop is running, the caller works on its own loop too. The pool's threads may all
    // be busy with that loop's long items, such as a poster's blocks.
    const bool pool_is_busy = ++running_loops_ > 1;
    work_arrived_.notify_all();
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
    lock.lock();
    if (!loop.failure) loop.failure = std::move(failure);
    const bool all_started = loop.next >= loop.count;
    if (all_started) waiting_.remove(&loop);
    if (--loop.threads == 0 && all_started) loop.ended.notify_one();
  }

  void serve(const std::stop_token& stop) {
    lower_thread_priority();
    std::unique_lock lock(mutex_);
    while (work_arrived_.wait(lock, stop, [&] { return !waiting_.empty(); })) {
      waiting_.splice(waiting_.end(), waiting_, waiting_.begin());
      work_on(*waiting_.back(), lock, false);
    }
  }

  std::mutex mutex_;
  std::condition_variable_any work_arrived_;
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
