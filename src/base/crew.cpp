#include "base/crew.h"

#include "base/progress.h"

namespace mscope {

Crew::~Crew() {
  unclaimed_ = dismissed;
  unclaimed_.notify_all();
}

// The caller claims parts too, so a helper that the system has set aside delays nothing.
void Crew::run(int parts, const std::function<void(int)>& work) {
  while (std::ssize(helpers_) < std::min(parts, threads_) - 1)
    helpers_.emplace_back([this] { help(); });
  work_ = &work;
  unfinished_ = parts;
  unclaimed_ = parts;
  unclaimed_.notify_all();
  while (unfinished_ > 0) do_one_part();
}

bool Crew::do_one_part() {
  int left = unclaimed_;
  if (left <= 0 || !unclaimed_.compare_exchange_strong(left, left - 1)) return false;
  (*work_)(left - 1);
  --unfinished_;
  return true;
}

void Crew::help() {
  for (Clock::time_point worked = Clock::now(); unclaimed_ != dismissed;) {
    if (!do_one_part()) {
      if (milliseconds_since(worked) < 0.1) continue;
      unclaimed_.wait(0);
    }
    worked = Clock::now();
  }
}

}  // namespace mscope
