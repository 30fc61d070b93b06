#include "base/thread_pool.h"

#include <utility>

#include "base/system.h"

namespace mscope {

ThreadPool::ThreadPool() {
  const int count = processor_threads();
  threads_.reserve(count);
  for (int i = 0; i < count; ++i) {
    threads_.emplace_back([this, i](const std::stop_token& stop) { serve(stop, i); });
  }
}

void ThreadPool::for_each(size_t count, const std::function<void(size_t, int)>& work) {
  std::unique_lock lock(mutex_);
  work_ = &work;
  count_ = count;
  next_ = 0;
  started_.notify_all();
  finished_.wait(lock, [&] { return busy_ == 0 && next_ >= count_; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::serve(const std::stop_token& stop, int thread) {
  lower_thread_priority();
  std::unique_lock lock(mutex_);
  while (started_.wait(lock, stop, [&] { return next_ < count_; })) {
    ++busy_;
    lock.unlock();
    std::exception_ptr failure;
    try {
      for (size_t item = next_++; item < count_; item = next_++) (*work_)(item, thread);
    } catch (...) {
      failure = std::current_exception();
      next_ = count_;
    }
    lock.lock();
    if (!failure_) failure_ = std::move(failure);
    if (--busy_ == 0) finished_.notify_one();
  }
}

}  // namespace mscope
