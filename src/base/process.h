#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/progress.h"

namespace mscope {

struct ProcessPlan {
  std::filesystem::path program;  ///< Looked for on PATH when it has no folder.
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;  ///< Laid over this process's own.
  bool read_output = false;  ///< Keeps standard output for read_line(); otherwise it goes to log().
};

struct ProcessEnd {
  int status = 0;
  bool crashed = false;  ///< Then `status` is the signal, or on Windows the exception code.

  bool succeeded() const { return !crashed && status == 0; }
  /// "exit status 1", or "signal 11, Segmentation fault".
  std::string describe() const;
};

/// A child process, started without a shell. Ctrl-C at the terminal does not reach it.
class Process {
 public:
  /// Throws std::system_error, with std::errc::no_such_file_or_directory for a missing program.
  explicit Process(const ProcessPlan& plan);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  /// Kills the child if it still runs, and does not wait long for one that is stuck in a driver.
  ~Process();

  /// To its standard input. False when it has stopped reading. Throws Cancelled after a stop.
  bool write(std::string_view bytes, const std::stop_token& stop = {});
  void close_input();

  /// Absent at the deadline, or when its output has ended. Throws Cancelled after a stop.
  std::optional<std::string> read_line(Clock::time_point deadline,
                                       const std::stop_token& stop = {});

  /// Absent when it still runs at the deadline. Throws Cancelled after a stop.
  std::optional<ProcessEnd> wait(Clock::time_point deadline = Clock::time_point::max(),
                                 const std::stop_token& stop = {});

  /// The last few thousand bytes of its standard error.
  std::string log() const;

 private:
  struct Child;
  std::unique_ptr<Child> child_;
  std::string unread_;
};

}  // namespace mscope
