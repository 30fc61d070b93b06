#include "app/ui/window/background_job.h"

#include <atomic>
#include <mutex>
#include <utility>

#include "app/ui/window/frame_pacer.h"
#include "base/error.h"
#include "base/system.h"

namespace mscope {

namespace {

constexpr double milliseconds_between_wakes = 100;

std::stop_source all_jobs;

}  // namespace

struct BackgroundJob::State {
  /// Returns whether it is time to show the progress.
  bool note(std::string_view stage, double done) {
    if (done == unknown_share) done = 0;
    const std::scoped_lock lock(mutex);
    if (stage != report.stage && done < report.done) {
      stage_began = Clock::now();
      done_at_start = done;
    }
    const double elapsed = milliseconds_since(stage_began);
    const bool can_tell = done > done_at_start && elapsed > 1000;
    report = {std::string(stage), done,
              can_tell ? elapsed * (1 - done) / (done - done_at_start) : 0};
    if (milliseconds_since(last_wake) < milliseconds_between_wakes) return false;
    last_wake = Clock::now();
    return true;
  }

  std::stop_source stop;
  std::stop_callback<std::function<void()>> stop_with_all{all_jobs.get_token(),
                                                          [this] { stop.request_stop(); }};
  std::mutex mutex;
  Report report;
  Clock::time_point stage_began = Clock::now();
  double done_at_start = 0;
  Clock::time_point last_wake;
  Finish finish;
  std::atomic<bool> ended = false;
};

void BackgroundJob::start(Work work) {
  cancel();
  state_ = std::make_shared<State>();
  std::erase_if(threads_, [](const std::future<void>& thread) {
    return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  threads_.push_back(
      std::async(std::launch::async, [state = state_, work = std::move(work)]() mutable {
        lower_thread_priority();
        const Progress progress = [&](std::string_view stage, double done) {
          if (state->note(stage, done)) wake_window();
        };
        try {
          state->finish = work(progress, state->stop.get_token());
        } catch (const Cancelled&) {
          state->finish = nullptr;
        } catch (...) {
          state->finish = [failure = std::current_exception()] { std::rethrow_exception(failure); };
        }
        work = nullptr;
        state->ended = true;
        state.reset();
        wake_window();
      }));
}

bool BackgroundJob::cancel() { return state_ && state_->stop.request_stop(); }

void BackgroundJob::cancel_all() { all_jobs.request_stop(); }

bool BackgroundJob::cancelled() const { return state_ && state_->stop.stop_requested(); }

BackgroundJob::Report BackgroundJob::report() const {
  if (!state_) return {};
  const std::scoped_lock lock(state_->mutex);
  return state_->report;
}

void BackgroundJob::poll() {
  if (!state_ || !state_->ended) return;
  const Finish finish = std::move(std::exchange(state_, nullptr)->finish);
  if (finish) finish();
}

}  // namespace mscope
