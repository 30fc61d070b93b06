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
  std::map<std::string, std::string> environment;  ///< Added to this process's own.
  /// The child uses this process's standard streams and gets its Ctrl-C. Otherwise it has no
  /// terminal, and what it prints goes to log().
  bool shares_terminal = false;
  /// The child exchanges messages through a ParentLink. Otherwise write() feeds its standard input.
  bool linked = false;
};

struct ProcessEnd {
  int64_t status = 0;  ///< On Windows, a crash gives its exception code here.
  int signal = 0;

  bool succeeded() const { return signal == 0 && status == 0; }
  /// "exit status 1", or "signal 11, Segmentation fault".
  std::string describe() const;
};

/// A child process, started without a shell. Every call that waits throws Cancelled after a stop.
class Process {
 public:
  /// Throws std::system_error, with std::errc::no_such_file_or_directory for a missing program.
  explicit Process(const ProcessPlan& plan);
  /// Kills the child if it still runs. It waits at most a second, since a child that is stuck in a
  /// driver may not die.
  ~Process();
  Process(Process&& other) noexcept;

  /// Only on Linux, and only before any thread has started.
  static bool can_fork();
  /// Makes a linked child that shares the terminal, and goes on from this call, which returns
  /// nothing there. Throws std::system_error.
  static std::optional<Process> fork();

  /// The destructor will neither kill the child nor wait for it.
  void abandon();

  int id() const;

  /// Returns false when the child has stopped reading.
  bool write(std::string_view bytes, const std::stop_token& stop = {});
  void close_input();

  /// Sends a message to ParentLink::receive().
  bool send(std::string_view message);
  /// The next whole message from ParentLink::send(). Absent at the deadline, or once the child has
  /// ended and no message is left.
  std::optional<std::string> receive(Clock::time_point deadline = Clock::time_point::max(),
                                     const std::stop_token& stop = {});

  /// Absent when the child still runs at the deadline.
  std::optional<ProcessEnd> wait(Clock::time_point deadline = Clock::time_point::max(),
                                 const std::stop_token& stop = {});

  /// The last few thousand bytes that the child printed.
  std::string log() const;

 private:
  Process();

  struct Child;
  std::unique_ptr<Child> child_;
};

/// The child's end of the link to the Process that started it.
struct ParentLink {
  /// May be called from any thread. The message has left this process when the call returns.
  /// `more` is the rest of it, which is not copied.
  static void send(std::string_view message, std::string_view more = {});
  /// Waits for a message. Absent once the parent has gone.
  static std::optional<std::string> receive();
  /// Whether this process came from Process::fork().
  static bool is_forked();
};

}  // namespace mscope
