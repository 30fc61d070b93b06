#include "base/process.h"

#include <algorithm>
#include <thread>

#include "base/error.h"

#if defined(_WIN32)
#include "base/process_windows.h"
#else
#include "base/process_posix.h"
#endif

namespace mscope {

using namespace std::chrono_literals;

std::string ProcessEnd::describe() const {
  return crashed ? describe_crash(status) : "exit status " + std::to_string(status);
}

Process::Process(const ProcessPlan& plan) : child_(std::make_unique<Child>(plan)) {}

Process::~Process() {
  if (child_->ended()) return;
  child_->kill();
  const auto deadline = Clock::now() + 500ms;
  while (!child_->ended() && Clock::now() < deadline) std::this_thread::sleep_for(1ms);
}

bool Process::write(std::string_view bytes, const std::stop_token& stop) {
  while (!bytes.empty()) {
    throw_if_stopped(stop);
    const std::optional<size_t> written = child_->write_some(bytes);
    if (!written) return false;
    bytes.remove_prefix(*written);
  }
  return true;
}

void Process::close_input() { child_->close_input(); }

std::optional<std::string> Process::read_line(Clock::time_point deadline,
                                              const std::stop_token& stop) {
  size_t end = unread_.find('\n');
  while (end == std::string::npos) {
    throw_if_stopped(stop);
    // A grandchild may hold the pipe open, so the child's own end counts as the output's.
    const bool last_chance = child_->ended() || Clock::now() >= deadline;
    const size_t before = unread_.size();
    if (!child_->read_some(unread_)) return std::nullopt;
    end = unread_.find('\n', before);
    if (last_chance && unread_.size() == before) return std::nullopt;
  }
  std::string line = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

std::optional<ProcessEnd> Process::wait(Clock::time_point deadline, const std::stop_token& stop) {
  for (auto pause = 100us; !child_->ended() && Clock::now() < deadline;) {
    throw_if_stopped(stop);
    std::this_thread::sleep_for(pause);
    pause = std::min<std::chrono::microseconds>(2 * pause, 10ms);
  }
  return child_->ended();
}

std::string Process::log() const { return child_->log_tail(4000); }

}  // namespace mscope
