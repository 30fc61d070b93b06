#pragma once

// Process::Child for Linux and macOS. Only process.cpp includes it.

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <system_error>

#include "base/process.h"

extern char** environ;

namespace mscope {

inline std::string describe_crash(int signal) {
  return "signal " + std::to_string(signal) + ", " + strsignal(signal);
}

class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  int get() const { return number_; }
  void reset(int number = -1) {
    if (number_ >= 0) close(number_);
    number_ = number;
    if (number >= 0) fcntl(number, F_SETFD, FD_CLOEXEC);
  }

  /// Waits a little, so that callers can look at their stop tokens.
  bool is_ready(short event) const {
    pollfd request{.fd = number_, .events = event};
    return poll(&request, 1, 20) > 0;
  }

 private:
  int number_ = -1;
};

struct Process::Child {
  explicit Child(const ProcessPlan& plan) {
    // One start at a time, or a child could inherit another's pipe before it is marked to close.
    static std::mutex starting;
    const std::scoped_lock lock(starting);
    Descriptor its_input;
    Descriptor its_output;
    open_pipe(its_input, input);
    fcntl(input.get(), F_SETFL, O_NONBLOCK);
#ifdef F_SETPIPE_SZ
    fcntl(input.get(), F_SETPIPE_SZ, 1 << 20);
#endif
    if (plan.read_output) open_pipe(output, its_output);
    open_log();
    spawn(plan, {its_input.get(), plan.read_output ? its_output.get() : log.get(), log.get()});
  }

  std::optional<ProcessEnd> ended() {
    int status = 0;
    const pid_t found = end ? 0 : waitpid(id, &status, WNOHANG);
    if (found == id && WIFSIGNALED(status)) {
      end = ProcessEnd{.status = WTERMSIG(status), .crashed = true};
    } else if (found != 0) {
      end = ProcessEnd{.status = WEXITSTATUS(status)};
    }
    return end;
  }

  void kill() const { ::kill(-id, SIGKILL); }

  std::optional<size_t> write_some(std::string_view bytes) const {
    // A child that has gone must show as an error here, not end this process.
    [[maybe_unused]] static const auto ignored = std::signal(SIGPIPE, SIG_IGN);
    const ssize_t written = ::write(input.get(), bytes.data(), bytes.size());
    if (written >= 0) return written;
    if (errno != EAGAIN && errno != EINTR) return std::nullopt;
    input.is_ready(POLLOUT);
    return 0;
  }

  void close_input() { input.reset(); }

  /// False at the end of the output.
  bool read_some(std::string& text) const {
    if (!output.is_ready(POLLIN)) return output.get() >= 0;
    std::array<char, 16384> buffer{};
    const ssize_t count = read(output.get(), buffer.data(), buffer.size());
    if (count > 0) text.append(buffer.data(), count);
    return count > 0 || (count < 0 && errno == EINTR);
  }

  std::string log_tail(off_t limit) const {
    const off_t size = lseek(log.get(), 0, SEEK_END);
    std::string text(limit, '\0');
    const ssize_t count = pread(log.get(), text.data(), limit, std::max<off_t>(0, size - limit));
    text.resize(std::max<ssize_t>(0, count));
    return text;
  }

 private:
  static void open_pipe(Descriptor& reading, Descriptor& writing) {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
    reading.reset(ends[0]);
    writing.reset(ends[1]);
  }

  /// A nameless file, unlike a pipe, never fills up and blocks the child.
  void open_log() {
    std::error_code no_folder;
    std::string name = std::filesystem::temp_directory_path(no_folder) / "mandelscope-XXXXXX";
    log.reset(no_folder ? -1 : mkstemp(name.data()));
    if (log.get() >= 0) {
      unlink(name.c_str());
    } else {
      log.reset(open("/dev/null", O_RDWR));
    }
  }

  static std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    for (size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
    return pointers;
  }

  void spawn(const ProcessPlan& plan, const std::array<int, 3>& streams) {
    std::vector<std::string> arguments = plan.arguments;
    arguments.insert(arguments.begin(), plan.program.string());
    std::vector<std::string> variables;
    for (char** variable = environ; *variable != nullptr; ++variable) {
      const std::string name(*variable, std::strcspn(*variable, "="));
      if (!plan.environment.contains(name)) variables.emplace_back(*variable);
    }
    for (const auto& [name, value] : plan.environment) {
      variables.emplace_back(name).append("=").append(value);
    }

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; ++stream) {
      posix_spawn_file_actions_adddup2(&actions, streams.at(stream), stream);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawnp(&id, plan.program.c_str(), &actions, &attributes,
                                   pointers_to(arguments).data(), pointers_to(variables).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
      throw std::system_error(error, std::generic_category(), "cannot start " + arguments.front());
    }
  }

  pid_t id = 0;
  Descriptor input;
  Descriptor output;
  Descriptor log;
  std::optional<ProcessEnd> end;
};

}  // namespace mscope
