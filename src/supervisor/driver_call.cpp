#include "supervisor/driver_call.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "base/system.h"

namespace mscope {

namespace {

/// Stalls are counted in ticks and not by the clock, so a suspended process has not stalled.
constexpr int tick_ms = 250;
/// Apple's and Mesa's compilers can take half a minute on a fast machine. The allowance is by the
/// clock, since Apple's runs in another process, and is limited since one may loop for ever.
constexpr double max_compiling_ms = 180'000;

struct OpenCalls {
  std::mutex mutex;
  std::condition_variable opened;
  std::set<DriverCall*> innermost;  ///< One for each thread that is in a driver.
  DriverUse last_announced;
};

/// It is never destroyed, since the reporting thread runs until the process ends.
std::atomic<OpenCalls*> open_calls = nullptr;
thread_local DriverCall* current_call = nullptr;

/// The parent blames a crash on the last use that it heard of. One device sends one message.
void announce(OpenCalls& calls, const DriverUse& use) {
  const DriverUse& last = calls.last_announced;
  if (use.device_id == last.device_id && use.sharing == last.sharing) return;
  calls.last_announced = use;
  send_to_parent(MessageKind::driver_use, pack(use));
}

}  // namespace

DriverCall::DriverCall(const DeviceFacts& device, Activity activity) {
  OpenCalls* const calls = open_calls;
  if (calls == nullptr || device.is_native()) return;
  reported_ = true;
  outer_ = std::exchange(current_call, this);
  use_ = {device.id, device.name,
          activity == Activity::sharing || (outer_ != nullptr && outer_->use_.sharing)};
  if (activity == Activity::compiling) compiling_ms_left_ = max_compiling_ms;

  const std::scoped_lock lock(calls->mutex);
  calls->innermost.erase(outer_);
  calls->innermost.insert(this);
  calls->opened.notify_one();
  announce(*calls, use_);
}

DriverCall::~DriverCall() {
  if (!reported_) return;
  OpenCalls& calls = *open_calls;
  const std::scoped_lock lock(calls.mutex);
  calls.innermost.erase(this);
  current_call = outer_;
  if (outer_ == nullptr) return;
  outer_->use_.stalled_ms = 0;
  calls.innermost.insert(outer_);
  announce(calls, outer_->use_);
}

void DriverCall::note_progress() {
  if (current_call == nullptr) return;
  OpenCalls& calls = *open_calls;
  const std::scoped_lock lock(calls.mutex);
  current_call->use_.stalled_ms = 0;
  announce(calls, current_call->use_);
}

void DriverCall::start_reporting() {
  open_calls = new OpenCalls;
  std::thread(report_stalls).detach();
}

// On a busy machine a slow driver is not a hung one, so time spent waiting for a processor is
// excused. Work is not, because drivers spin while they wait for a device.
void DriverCall::report_stalls() {
  OpenCalls& calls = *open_calls;
  for (;;) {
    std::unique_lock lock(calls.mutex);
    calls.opened.wait(lock, [&] { return !calls.innermost.empty(); });
    lock.unlock();
    const double starved_before = milliseconds_starved();
    std::this_thread::sleep_for(std::chrono::milliseconds(tick_ms));
    const double starved = std::max(milliseconds_starved() - starved_before, 0.0);

    lock.lock();
    for (DriverCall* call : calls.innermost) {
      const double waited = std::max(tick_ms - starved, 0.0);
      if (call->compiling_ms_left_ > 0) {
        call->compiling_ms_left_ -= waited;
      } else {
        call->use_.stalled_ms += waited;
      }
      if (call->use_.stalled_ms > tick_ms) send_to_parent(MessageKind::stall, pack(call->use_));
    }
  }
}

}  // namespace mscope
