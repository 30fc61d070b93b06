#include "app/console.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <condition_variable>
#include <csignal>
#include <cstdio>

#include "supervisor/supervisor.h"
#include "supervisor/worker.h"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace mscope {

namespace {

using namespace std::chrono_literals;

#ifdef _WIN32
constexpr std::array<int, 0> write_signals{};
#else
/// These signals are ignored, so that a closed pipe or a limit on file size makes the write fail
/// instead of killing the process before it can clean up.
constexpr std::array write_signals{SIGPIPE, SIGXFSZ};
#endif

std::atomic<int> caught_signal = 0;

void on_signal(int signal) {
  caught_signal = signal;
  // A second signal normally ends the process. A worker keeps the handler, because it receives each
  // Ctrl-C twice: from the terminal and from its supervisor.
  std::signal(signal, is_supervised() ? on_signal : SIG_DFL);
}

/// A signal that was ignored, as under nohup, stays ignored.
void handle_stop_signals(void (*handler)(int)) {
  for (const int signal : stop_signals) {
    if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void print(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

ConsoleJob::ConsoleJob(bool quiet) : quiet_(quiet), terminal_(isatty(fileno(stderr)) != 0) {
  handle_stop_signals(on_signal);
  for (const int signal : write_signals) std::signal(signal, SIG_IGN);
  watcher_ = std::jthread([this](const std::stop_token& finished) { watch(finished); });
}

ConsoleJob::~ConsoleJob() {
  watcher_ = {};
  erase();
  handle_stop_signals(SIG_DFL);
}

Progress ConsoleJob::progress() {
  return [this](std::string_view stage, double done) {
    const std::scoped_lock lock(mutex_);
    if (stage != stage_ || done < done_) {
      stage_ = stage;
      stage_start_ = Clock::now();
      done_at_start_ = done;
    }
    done_ = done == unknown_share ? done : std::clamp(done, 0.0, 1.0);
  };
}

void ConsoleJob::say(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  erase();
  print(message + "\n");
}

std::function<void(const Fallback&)> ConsoleJob::on_fallback() {
  return [this](const Fallback& fallback) { say("note: " + fallback_text(fallback)); };
}

void ConsoleJob::pass_on_signal() {
  if (caught_signal != 0) std::raise(caught_signal);
}

// Draws the bar and polls caught_signal, because request_stop() is not safe in a signal handler.
void ConsoleJob::watch(const std::stop_token& finished) {
  std::condition_variable_any never;
  std::unique_lock lock(mutex_);
  Clock::time_point next_draw = Clock::now() + (terminal_ ? 500ms : 5s);
  while (!finished.stop_requested()) {
    never.wait_for(lock, finished, 20ms, [] { return false; });
    if (caught_signal != 0) {
      lock.unlock();
      stop_.request_stop();
      return;
    }
    if (!quiet_ && !stage_.empty() && Clock::now() >= next_draw) {
      draw();
      next_draw = Clock::now() + (terminal_ ? 200ms : 10s);
    }
  }
}

void ConsoleJob::draw() {
  constexpr size_t bar_width = 30;
  std::string line = stage_;
  if (done_ != unknown_share) {
    const std::string bar(static_cast<size_t>(done_ * bar_width), '#');
    line += fmt::format(" [{:.<{}}] {:3.0f}%", bar, bar_width, 100 * done_);
  }
  if (const double gained = done_ - done_at_start_; gained > 0) {
    const double left = milliseconds_since(stage_start_) / 1000 * (1 - done_) / gained;
    line += fmt::format(", {} left", duration_text(std::ceil(left)));
  }
  if (terminal_) {
    print(fmt::format("\r{:{}}", line, std::max<size_t>(drawn_, 1)));
    drawn_ = line.size();
  } else {
    print(line + "\n");
  }
}

void ConsoleJob::erase() {
  if (drawn_ > 0) print("\r" + std::string(drawn_, ' ') + "\r");
  drawn_ = 0;
}

void print_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) print("note: " + note + "\n");
}

std::string fallback_text(const Fallback& fallback) {
  return fmt::format("not using {}: {}", fallback.device, fallback.reason);
}

std::string duration_text(double seconds) {
  if (seconds < 59.5) return fmt::format("{:.2g} s", seconds);
  const auto whole = std::llround(std::min(seconds, 1e15));
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace mscope
