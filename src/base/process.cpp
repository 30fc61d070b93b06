#include "base/process.h"

#include <fmt/format.h>
#include <uv.h>

#include <array>
#include <csignal>
#include <cstring>
#include <deque>
#include <mutex>
#include <system_error>

#if __has_include(<sys/single_threaded.h>)
#define MANDELSCOPE_FORKS
#include <fcntl.h>
#include <sys/single_threaded.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include "base/error.h"

namespace mscope {

namespace {

// A linked child has two file descriptors after its standard streams. Each message on them starts
// with its length.
constexpr int from_parent = 3;
constexpr int to_parent = 4;
/// A forked child has one socket for both in their place.
std::optional<int> forked_link;
using MessageLength = uint64_t;

constexpr size_t max_log_bytes = 4000;

std::string length_prefix(MessageLength length) {
  return {reinterpret_cast<const char*>(&length), sizeof length};
}

/// Repeats uv_fs_read or uv_fs_write until all of `bytes` are moved. Returns false if it cannot.
bool transfer(decltype(uv_fs_read) call, int descriptor, const void* bytes, size_t size) {
  for (char* next = static_cast<char*>(const_cast<void*>(bytes)); size > 0;) {
    uv_fs_t request;
    const uv_buf_t buffer = uv_buf_init(next, static_cast<unsigned>(size));
    const int moved = call(nullptr, &request, descriptor, &buffer, 1, -1, nullptr);
    uv_fs_req_cleanup(&request);
    if (moved == UV_EINTR) continue;
    if (moved <= 0) return false;
    next += moved;
    size -= moved;
  }
  return true;
}

std::vector<std::string> environment_with(std::map<std::string, std::string> variables) {
  uv_env_item_t* inherited = nullptr;
  int count = 0;
  uv_os_environ(&inherited, &count);
  for (int i = 0; i < count; ++i) variables.emplace(inherited[i].name, inherited[i].value);
  uv_os_free_environ(inherited, count);
  std::vector<std::string> lines;
  lines.reserve(variables.size());
  for (const auto& [name, value] : variables) lines.push_back(fmt::format("{}={}", name, value));
  return lines;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

/// A pipe from the child, and the last bytes that have arrived on it.
struct Inflow {
  uv_pipe_t pipe{};
  std::string bytes;
  bool open = false;
  std::array<char, 1 << 16> buffer{};

  void start() {
    pipe.data = this;
    open = true;
    const auto lend = [](uv_handle_t* handle, size_t, uv_buf_t* lent) {
      auto& room = static_cast<Inflow*>(handle->data)->buffer;
      *lent = uv_buf_init(room.data(), room.size());
    };
    const auto keep = [](uv_stream_t* stream, ssize_t count, const uv_buf_t* filled) {
      Inflow& self = *static_cast<Inflow*>(stream->data);
      self.open = count >= 0;
      if (count > 0) self.bytes.append(filled->base, count);
      if (self.bytes.size() > max_log_bytes) self.bytes.erase(0, self.bytes.size() - max_log_bytes);
    };
    uv_read_start(reinterpret_cast<uv_stream_t*>(&pipe), lend, keep);
  }
};

/// A pipe of messages from the child. Each is read straight into its own string, since a film sends
/// gigabytes a second this way.
struct MessageInflow {
  uv_pipe_t pipe{};
  std::deque<std::string> whole;
  bool open = false;
  bool awaits_length = true;
  std::string part = length_prefix(0);
  size_t filled = 0;

  void start() {
    pipe.data = this;
    open = true;
    const auto lend = [](uv_handle_t* handle, size_t, uv_buf_t* lent) {
      auto& self = *static_cast<MessageInflow*>(handle->data);
      *lent = uv_buf_init(&self.part[self.filled], self.part.size() - self.filled);
    };
    const auto keep = [](uv_stream_t* stream, ssize_t count, const uv_buf_t*) {
      auto& self = *static_cast<MessageInflow*>(stream->data);
      self.open = count >= 0;
      if (count > 0) self.filled += count;
      while (self.filled == self.part.size()) self.start_next_part();
    };
    uv_read_start(reinterpret_cast<uv_stream_t*>(&pipe), lend, keep);
  }

  void start_next_part() {
    MessageLength length = sizeof length;
    if (awaits_length) std::memcpy(&length, part.data(), sizeof length);
    if (!awaits_length) whole.push_back(std::move(part));
    part.assign(length, '\0');
    filled = 0;
    awaits_length = !awaits_length;
  }
};

}  // namespace

/// Each child has an event loop of its own, which runs only while a caller waits for something.
struct Process::Child {
  Child() {
    if (const int error = uv_loop_init(&loop); error != 0)
      throw std::runtime_error(uv_strerror(error));
    uv_timer_init(&loop, &timer);
    uv_async_init(&loop, &wake, nullptr);
    for (uv_pipe_t* pipe : {&input, &messages.pipe, &output.pipe, &errors.pipe}) {
      uv_pipe_init(&loop, pipe, 0);
    }
    process.data = this;
  }

  ~Child() {
    const auto close = [](uv_handle_t* handle, void*) {
      if (uv_is_closing(handle) == 0) uv_close(handle, nullptr);
    };
    uv_walk(&loop, close, nullptr);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
  }

  template <class Condition>
  void run_until(Condition met, Clock::time_point deadline, const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [&] { uv_async_send(&wake); });
    while (!met() && Clock::now() < deadline) {
      throw_if_stopped(stop);
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
      uv_update_time(&loop);
      uv_timer_start(&timer, [](uv_timer_t* fired) { uv_stop(fired->loop); }, left.count(), 0);
      uv_run(&loop, UV_RUN_ONCE);
    }
  }

  /// Reads what an ended child left in its pipes. A grandchild may hold them open, so the wait for
  /// their end is short.
  void drain() {
    if (!end) return;
    run_until([&] { return !messages.open && !output.open && !errors.open; },
              Clock::now() + std::chrono::milliseconds(100), {});
  }

  uv_loop_t loop{};
  uv_timer_t timer{};
  uv_async_t wake{};
  uv_process_t process{};  ///< Of a forked child, only the id is set.
  uv_signal_t child_signal{};
  uv_pipe_t input{};
  uv_write_t writing{};
  std::optional<int> write_result;
  MessageInflow messages;
  Inflow output;
  Inflow errors;
  std::optional<ProcessEnd> end;
};

std::string ProcessEnd::describe() const {
#ifndef _WIN32
  if (signal != 0) return fmt::format("signal {}, {}", signal, strsignal(signal));
#endif
  return status > 255 ? fmt::format("exception {:#x}", status)
                      : fmt::format("exit status {}", status);
}

Process::Process() : child_(std::make_unique<Child>()) {}
Process::Process(Process&& other) noexcept = default;

Process::Process(const ProcessPlan& plan) : child_(std::make_unique<Child>()) {
  std::array<uv_stdio_container_t, to_parent + 1> streams{};
  const auto connect = [&](int descriptor, uv_pipe_t& pipe, int direction) {
    streams.at(descriptor) = {static_cast<uv_stdio_flags>(UV_CREATE_PIPE | direction),
                              {reinterpret_cast<uv_stream_t*>(&pipe)}};
  };
  if (plan.shares_terminal) {
    for (const int standard : {0, 1, 2}) streams.at(standard) = {UV_INHERIT_FD, {.fd = standard}};
  } else {
    connect(1, child_->output.pipe, UV_WRITABLE_PIPE);
    connect(2, child_->errors.pipe, UV_WRITABLE_PIPE);
  }
  connect(plan.linked ? from_parent : 0, child_->input, UV_READABLE_PIPE);
  if (plan.linked) connect(to_parent, child_->messages.pipe, UV_WRITABLE_PIPE);

  std::vector<std::string> arguments = plan.arguments;
  arguments.insert(arguments.begin(), plan.program.string());
  std::vector<std::string> variables = environment_with(plan.environment);
  std::vector<char*> argument_pointers = pointers_to(arguments);
  std::vector<char*> variable_pointers = pointers_to(variables);
#ifdef _WIN32
  constexpr unsigned without_terminal = UV_PROCESS_WINDOWS_HIDE_CONSOLE;
#else
  constexpr unsigned without_terminal = UV_PROCESS_DETACHED;
  // Writing to a child that has gone must fail, and must not end this process.
  std::signal(SIGPIPE, SIG_IGN);
#endif
  const uv_process_options_t options{
      .exit_cb = [](uv_process_t* process, int64_t status,
                    int signal) { static_cast<Child*>(process->data)->end = {status, signal}; },
      .file = argument_pointers.front(),
      .args = argument_pointers.data(),
      .env = variable_pointers.data(),
      .flags = plan.shares_terminal ? 0 : without_terminal,
      .stdio_count = plan.linked ? to_parent + 1 : 3,
      .stdio = streams.data()};
  if (const int error = uv_spawn(&child_->loop, &child_->process, &options); error != 0) {
    throw std::system_error(error == UV_ENOENT ? ENOENT : -error, std::generic_category(),
                            "cannot start " + arguments.front());
  }
  if (plan.linked) child_->messages.start();
  if (!plan.shares_terminal) {
    child_->output.start();
    child_->errors.start();
  }
}

#ifdef MANDELSCOPE_FORKS

bool Process::can_fork() { return __libc_single_threaded != 0; }

std::optional<Process> Process::fork() {
  std::array<int, 2> ends{};
  const bool has_link = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
  std::fflush(nullptr);
  const pid_t id = has_link ? ::fork() : -1;
  if (id < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  close(ends[id == 0 ? 0 : 1]);
  if (id == 0) {
    forked_link = ends[1];
    return std::nullopt;
  }
  std::signal(SIGPIPE, SIG_IGN);
  Process process;
  Child& child = *process.child_;
  child.process.pid = id;
  uv_pipe_open(&child.input, ends[0]);
  uv_pipe_open(&child.messages.pipe, fcntl(ends[0], F_DUPFD_CLOEXEC, 0));
  child.messages.start();
  const auto reap = [](uv_signal_t* handle, int) {
    Child& self = *static_cast<Child*>(handle->data);
    int status = 0;
    if (self.end || waitpid(self.process.pid, &status, WNOHANG) == 0) return;
    self.end = {WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                WIFSIGNALED(status) ? WTERMSIG(status) : 0};
  };
  uv_signal_init(&child.loop, &child.child_signal);
  child.child_signal.data = &child;
  uv_signal_start(&child.child_signal, reap, SIGCHLD);
  reap(&child.child_signal, SIGCHLD);
  return process;
}

#else

bool Process::can_fork() { return false; }
std::optional<Process> Process::fork() { throw std::logic_error("this system cannot fork"); }

#endif

void Process::abandon() { child_->end.emplace(); }

// NOLINTNEXTLINE(bugprone-exception-escape): with no stop token, the wait cannot throw
Process::~Process() {
  if (!child_ || child_->end) return;
  uv_kill(id(), SIGKILL);
  child_->run_until([&] { return child_->end; }, Clock::now() + std::chrono::seconds(1), {});
}

int Process::id() const { return child_->process.pid; }

bool Process::write(std::string_view bytes, const std::stop_token& stop) {
  const uv_buf_t buffer = uv_buf_init(const_cast<char*>(bytes.data()), bytes.size());
  child_->write_result.reset();
  child_->writing.data = child_.get();
  const auto note = [](uv_write_t* request, int result) {
    static_cast<Child*>(request->data)->write_result = result;
  };
  auto* const input = reinterpret_cast<uv_stream_t*>(&child_->input);
  if (uv_write(&child_->writing, input, &buffer, 1, note) != 0) return false;
  try {
    child_->run_until([&] { return child_->write_result; }, Clock::time_point::max(), stop);
  } catch (const Cancelled&) {
    close_input();  // Otherwise libuv would still read `bytes` after this call has ended.
    throw;
  }
  return child_->write_result == 0;
}

void Process::close_input() {
  auto* const input = reinterpret_cast<uv_handle_t*>(&child_->input);
  if (uv_is_closing(input) == 0) uv_close(input, nullptr);
}

bool Process::send(std::string_view message) {
  return write(length_prefix(message.size()).append(message));
}

std::optional<std::string> Process::receive(Clock::time_point deadline,
                                            const std::stop_token& stop) {
  std::deque<std::string>& messages = child_->messages.whole;
  child_->run_until([&] { return !messages.empty() || child_->end; }, deadline, stop);
  if (messages.empty()) child_->drain();
  if (messages.empty()) return std::nullopt;
  std::string message = std::move(messages.front());
  messages.pop_front();
  return message;
}

std::optional<ProcessEnd> Process::wait(Clock::time_point deadline, const std::stop_token& stop) {
  child_->run_until([&] { return child_->end; }, deadline, stop);
  child_->drain();
  return child_->end;
}

std::string Process::log() const { return child_->output.bytes + child_->errors.bytes; }

void ParentLink::send(std::string_view message, std::string_view more) {
  static std::mutex sending;
  const std::scoped_lock lock(sending);
  const std::string framed = length_prefix(message.size() + more.size()).append(message);
  const int link = forked_link.value_or(to_parent);
  transfer(uv_fs_write, link, framed.data(), framed.size());
  transfer(uv_fs_write, link, more.data(), more.size());
}

bool ParentLink::is_forked() { return forked_link.has_value(); }

std::optional<std::string> ParentLink::receive() {
  MessageLength length = 0;
  const int link = forked_link.value_or(from_parent);
  if (!transfer(uv_fs_read, link, &length, sizeof length)) return std::nullopt;
  std::string message(length, '\0');
  if (!transfer(uv_fs_read, link, message.data(), length)) return std::nullopt;
  return message;
}

}  // namespace mscope
