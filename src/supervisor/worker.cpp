#include "supervisor/worker.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "base/files.h"
#include "base/process.h"
#include "base/temporary_files.h"
#include "supervisor/driver_call.h"

namespace mscope {

namespace {

bool joined = false;
WorkerStart worker_start;

}  // namespace

void follow_parent() {
  DriverCall::start_reporting();
  std::thread([] {
    while (ParentLink::receive()) continue;
    remove_own_temporary_files();
    std::_Exit(1);
  }).detach();
}

void join_supervisor() {
  // A forked worker is the first, so there is nothing for it to be told.
  if (!ParentLink::is_forked())
    worker_start = unpack<WorkerStart>(ParentLink::receive().value_or(pack(WorkerStart{})));
  for (const int signal : worker_start.ignored_signals) std::signal(signal, SIG_IGN);
  joined = true;
  follow_parent();
}

bool is_supervised() { return joined; }

const std::vector<DriverFault>& earlier_faults() { return worker_start.faults; }

// An id alone is not enough, since ids shift when the probe leaves a driver out.
const DriverFault* fault_of(const DeviceFacts& device, bool sharing) {
  for (const DriverFault& fault : worker_start.faults) {
    const DriverUse& use = fault.use;
    if (use.device_id == device.id && use.device_name == device.name && use.sharing == sharing) {
      return &fault;
    }
  }
  return nullptr;
}

void restart_for_lost_display() {
  if (!joined) throw std::runtime_error("the graphics driver was reset");
  send_to_parent(MessageKind::display_lost, "");
  std::_Exit(1);  // Any call into the dead driver might hang.
}

bool display_was_lost() { return worker_start.display_was_lost; }

void remember(const std::string& name, std::string_view text) {
  if (joined) send_to_parent(MessageKind::resume_state, (name + '\n').append(text));
}

std::optional<std::string> recall(const std::string& name) {
  const auto found = worker_start.resume_state.find(name);
  return found != worker_start.resume_state.end() ? std::optional(found->second) : std::nullopt;
}

void write_output(std::string_view bytes, std::string_view more) {
  if (joined) {
    send_to_parent(MessageKind::output, bytes, more);
  } else {
    write_standard_output(bytes);
    if (!more.empty()) write_standard_output(more);
  }
}

int outputs_already_written() { return worker_start.outputs_written; }

void report_finished(int exit_status) {
  std::fflush(stdout);
  if (joined) send_to_parent(MessageKind::finished, std::to_string(exit_status));
}

void leave_drivers_open(int exit_status) {
  if (!joined || std::getenv("MANDELSCOPE_CLOSE_DRIVERS") != nullptr)
    return report_finished(exit_status);
  remove_own_temporary_files();
  // Whoever reads these through a pipe waits until every process has closed them.
  std::fclose(stdout);
  std::fclose(stderr);
  send_to_parent(MessageKind::leaving, std::to_string(exit_status));
  std::_Exit(exit_status);
}

}  // namespace mscope
