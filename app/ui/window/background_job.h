#pragma once

#include <functional>
#include <future>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "base/progress.h"

namespace mscope {

/// Runs work on a low-priority thread of its own, and wakes the window for its progress and its
/// end. Only the destructor waits for that thread. Cancelled work may still be running when new
/// work starts, so each Work must own all the data that it touches.
class BackgroundJob {
 public:
  /// Runs on the main thread, in poll(), once the work has ended.
  using Finish = std::function<void()>;
  using Work = std::function<Finish(const Progress&, const std::stop_token&)>;

  struct Report {
    std::string stage;
    double done = 0;
    double remaining_ms = 0;  ///< The time left in the stage; 0 until it can be estimated.
  };

  BackgroundJob() = default;
  BackgroundJob(const BackgroundJob&) = delete;
  BackgroundJob& operator=(const BackgroundJob&) = delete;
  ~BackgroundJob() { cancel(); }

  /// Cancels earlier work, whose result is dropped.
  void start(Work work);
  /// Returns whether there was running work that had not been cancelled yet.
  bool cancel();
  /// For when the window closes: cancels the work of every job, including any that starts later.
  static void cancel_all();

  /// True from start() until poll() finds that the work has ended.
  bool running() const { return state_ != nullptr; }
  bool cancelled() const;
  Report report() const;

  /// If the work has ended, runs its Finish, or rethrows its exception unless that was Cancelled.
  void poll();

 private:
  struct State;
  std::shared_ptr<State> state_;
  std::vector<std::future<void>> threads_;
};

}  // namespace mscope
