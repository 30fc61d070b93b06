#include "app/ui/window/background_writer.h"

#include <utility>

namespace mscope {

BackgroundWriter::BackgroundWriter()
    : thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void BackgroundWriter::submit(std::function<void()> write) {
  const std::scoped_lock lock(mutex_);
  next_ = std::move(write);
  submitted_.notify_one();
}

void BackgroundWriter::check() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void BackgroundWriter::serve(const std::stop_token& stop) {
  bool failing = false;
  std::unique_lock lock(mutex_);
  while (submitted_.wait(lock, stop, [&] { return next_ != nullptr; })) {
    const std::function<void()> write = std::exchange(next_, nullptr);
    lock.unlock();
    std::exception_ptr failure;
    try {
      write();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (failure && !failing) failure_ = failure;
    failing = failure != nullptr;
  }
}

}  // namespace mscope
