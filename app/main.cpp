#include <cstdio>
#include <cstdlib>

#include "app/command.h"
#include "app/console.h"
#include "base/error.h"
#include "base/system.h"
#include "base/temporary_files.h"
#include "probe/machine.h"
#include "supervisor/supervisor.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

int fail(const char* message, int status) {
  show_fatal_error(message);
  return status;
}

int run_command(std::vector<std::string> arguments) {
  bool is_worker = !arguments.empty() && arguments.front() == worker_flag;
  if (is_worker) arguments.erase(arguments.begin());
  std::vector commands{window_command(), render_command(),  video_command(),  convert_command(),
                       places_command(), devices_command(), doctor_command(), bench_command()};
  commands.push_back(completion_command(commands));
  commands.push_back(man_command(commands));
  const Command* const command = parse_command_line(commands, arguments);
  if (command == nullptr) return 0;
  // A debugger needs the work to stay in the process that it started.
  const bool may_supervise = !is_worker && std::getenv("MANDELSCOPE_NO_SUPERVISOR") == nullptr;
  if (may_supervise && command->uses_drivers && command->uses_drivers()) {
    if (const std::optional<int> status = supervise(arguments)) return *status;
    is_worker = true;
  }
  start_probe_support();
  if (is_worker) join_supervisor();
  return command->run();
}

int run(const std::vector<std::string>& arguments) {
  try {
    const int status = run_command(arguments);
    const bool printed = std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
    return printed ? status : fail("cannot write to standard output", 1);
  } catch (const InputError& error) {
    return fail(error.what(), 2);
  } catch (const Cancelled&) {
    return fail("interrupted", 1);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

}  // namespace

}  // namespace mscope

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  mscope::serve_probe_if_asked(arguments);
  mscope::prepare_standard_streams();
  mscope::ensure_writable_cache();
  const int status = mscope::run(arguments);
  mscope::remove_own_temporary_files();
  mscope::report_finished(status);
  if (status != 0) mscope::ConsoleJob::pass_on_signal();
  return status;
}
