#include "supervisor/supervisor.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <future>
#include <utility>

#include "base/files.h"
#include "base/process.h"
#include "base/system.h"
#include "base/temporary_files.h"
#include "supervisor/messages.h"

namespace mscope {

namespace {

/// Launches are sized to take milliseconds, but a GPU may need seconds to wake.
constexpr double max_stall_ms = 10'000;
/// Once the user has asked to stop, a stalled driver is not worth waiting for.
constexpr double max_stall_after_stop_ms = 1'000;
constexpr std::chrono::seconds max_clean_up_time(5);
/// Sleep or an update resets the graphics driver now and then. A reset that follows another as
/// soon as this is taken for the fault of the device in use.
constexpr std::chrono::minutes least_time_between_resets(5);

std::atomic<int> stop_signal = 0;
std::atomic<int> worker_id = 0;

/// A second signal ends the supervisor at once, and the worker follows it.
void forward_signal(int signal) {
  stop_signal = signal;
  std::signal(signal, SIG_DFL);
#ifndef _WIN32  // There, the console tells the worker itself.
  if (const int id = worker_id; id != 0) kill(id, signal);
#endif
}

/// Whether the signal came from outside, as from `kill` or the kernel's shortage of memory.
bool is_sent_from_outside(int signal) {
#ifdef _WIN32
  return signal != 0;
#else
  constexpr std::array crashes{0, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
  return std::ranges::count(crashes, signal) == 0;
#endif
}

struct WorkerEnd {
  std::optional<int> status;  ///< Present if the work was finished.
  int signal = 0;             ///< Not 0 if the worker was ended from outside.
  DriverFault fault;          ///< Otherwise. Its device is empty if no driver had been used.
  bool display_lost = false;
  bool has_tidied = false;  ///< It left no temporary file.
};

/// Writes the worker's output on a thread of its own, so that the next piece can arrive meanwhile.
class OutputWriter {
 public:
  void write(std::string message) {
    finish();
    writing_ = std::async(std::launch::async, [piece = std::move(message)] {
      write_standard_output(contents_of(piece));
    });
  }
  /// Throws std::system_error if the last piece could not be written.
  void finish() {
    if (writing_.valid()) writing_.get();
  }

 private:
  std::future<void> writing_;
};

/// Runs one worker to its end. `start` gains what the next worker needs in order to resume.
WorkerEnd run_worker(Process worker, WorkerStart& start, OutputWriter& output) {
  worker_id = worker.id();
  if (stop_signal != 0) return {};
  worker.send(pack(start));

  WorkerEnd end;
  Clock::time_point deadline = Clock::time_point::max();
  while (std::optional<std::string> message = worker.receive(deadline)) {
    const std::string_view contents = contents_of(*message);
    switch (kind_of(*message)) {
      case MessageKind::driver_use:
        end.fault.use = unpack<DriverUse>(contents);
        break;
      case MessageKind::stall: {
        const auto use = unpack<DriverUse>(contents);
        if (use.stalled_ms < (stop_signal != 0 ? max_stall_after_stop_ms : max_stall_ms)) break;
        end.fault = {use, fmt::format("its driver hung (no answer in {} s)", max_stall_ms / 1000)};
        return end;
      }
      case MessageKind::resume_state: {
        const size_t name_end = contents.find('\n');
        start.resume_state[std::string(contents.substr(0, name_end))] =
            contents.substr(name_end + 1);
        break;
      }
      case MessageKind::output:
        output.write(std::move(*message));
        ++start.outputs_written;
        break;
      case MessageKind::leaving:
        end.status = std::stoi(std::string(contents));
        end.has_tidied = true;
        // A worker with no driver ends at once, and its time and memory then count as this
        // process's.
        if (!end.fault.use.device_id.empty()) {
          worker.abandon();
          return end;
        }
        [[fallthrough]];
      case MessageKind::finished:
        end.status = std::stoi(std::string(contents));
        deadline = std::min(deadline, Clock::now() + max_clean_up_time);
        break;
      case MessageKind::display_lost:
        end.display_lost = true;
        end.fault.reason = "the graphics driver was reset again and again";
        return end;
      case MessageKind::probe_step:
        break;
    }
  }
  const ProcessEnd death = worker.wait(deadline).value_or(ProcessEnd{});
  if (is_sent_from_outside(death.signal)) end.signal = death.signal;
  end.fault.reason = fmt::format("the program crashed while using it ({})", death.describe());
  if (!end.status && end.signal == 0 && stop_signal == 0 && end.fault.use.device_id.empty()) {
    throw std::runtime_error(fmt::format("the program crashed ({})", death.describe()));
  }
  return end;
}

}  // namespace

std::optional<int> supervise(std::vector<std::string> arguments) {
  // Loading the program again would add a fifth to a small picture's time.
  const bool forks = Process::can_fork();
  std::optional<Process> forked = forks ? Process::fork() : std::nullopt;
  if (forks && !forked) return std::nullopt;
  arguments.insert(arguments.begin(), worker_flag);
  WorkerStart start;
  const auto next_worker = [&] {
    if (start.faults.empty() && !start.display_was_lost && forked) return std::move(*forked);
    return Process({.program = executable_path(),
                    .arguments = arguments,
                    .shares_terminal = true,
                    .linked = true});
  };
  for (const int signal : stop_signals) {
    if (std::signal(signal, forward_signal) != SIG_IGN) continue;
    std::signal(signal, SIG_IGN);
    start.ignored_signals.push_back(signal);
  }
  std::optional<Clock::time_point> last_reset;
  for (;;) {
    OutputWriter output;
    const WorkerEnd end = run_worker(next_worker(), start, output);
    worker_id = 0;
    output.finish();
    // The libraries' destructors would add a millisecond or two to a short job.
    if (end.status == 0 && end.has_tidied) std::_Exit(0);
    remove_abandoned_temporary_files();
    if (end.status == 0) return 0;
    // Dying by the signal lets a shell's loop stop too.
    if (const int signal = stop_signal != 0 ? stop_signal.load() : end.signal; signal != 0) {
      std::signal(signal, SIG_DFL);
      std::raise(signal);
    }
    if (end.status) return end.status;

    const DriverUse& use = end.fault.use;
    start.display_was_lost = end.display_lost;
    if (end.display_lost) {
      const auto earlier = std::exchange(last_reset, Clock::now());
      if (!earlier || *last_reset - *earlier > least_time_between_resets) continue;
      if (use.device_id.empty()) throw std::runtime_error(end.fault.reason);
    }
    const bool was_ruled_out = std::ranges::any_of(start.faults, [&](const DriverFault& earlier) {
      return earlier.use.device_id == use.device_id && earlier.use.device_name == use.device_name &&
             earlier.use.sharing == use.sharing;
    });
    if (was_ruled_out) {
      throw std::runtime_error(
          fmt::format("{} ({}): {}", use.device_id, use.device_name, end.fault.reason));
    }
    start.faults.push_back(end.fault);
  }
}

}  // namespace mscope
