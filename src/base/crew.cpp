#include "base/crew.h"

#include "base/progress.h"

namespace mscope {

Crew::~Crew() {
  for (Post& post : posts_) {
    post.state = State::dismissed;
    post.state.notify_all();
  }
}

// The caller takes any part that has not been begun, so a helper that the system has set aside
// delays nothing.
void Crew::run(int parts, const std::function<void(int)>& work) {
  const int shared = std::min(parts, threads_);
  for (int part = static_cast<int>(helpers_.size()) + 1; part < shared; ++part)
    helpers_.emplace_back([this, part] { help(part); });
  work_ = &work;
  for (int part = 1; part < shared; ++part)
    posts_[part].state.store(State::offered, std::memory_order_release);
  for (int part = 1; part < shared; ++part) posts_[part].state.notify_all();
  work(0);
  for (int part = shared; part < parts; ++part) work(part);
  for (int part = 1; part < shared; ++part) try_part(part);
  for (int part = 1; part < shared; ++part) {
    while (posts_[part].state != State::idle) continue;
  }
}

void Crew::try_part(int part) {
  std::atomic<State>& state = posts_[part].state;
  State expected = State::offered;
  if (state != expected || !state.compare_exchange_strong(expected, State::working)) return;
  (*work_)(part);
  state.store(State::idle, std::memory_order_release);
}

void Crew::help(int part) {
  const std::atomic<State>& state = posts_[part].state;
  for (Clock::time_point worked = Clock::now();; worked = Clock::now()) {
    State seen = state;
    for (; seen == State::idle || seen == State::working; seen = state) {
      if (milliseconds_since(worked) > 0.5) state.wait(seen);
    }
    if (seen == State::dismissed) return;
    try_part(part);
  }
}

}  // namespace mscope
