#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "device/facts.h"
#include "supervisor/messages.h"

// The worker's side of supervision. In a process that has no supervisor, there are no faults and
// nothing is remembered.

namespace mscope {

/// Reports driver calls to the parent, and ends this process when the parent has gone.
void follow_parent();

/// For a process that supervise() started. Call it before any thread starts.
void join_supervisor();
bool is_supervised();

/// What ended the earlier workers of this run, oldest first.
const std::vector<DriverFault>& earlier_faults();
/// The one that rules out the device, or with `sharing` its shared routes. Null if there is none.
const DriverFault* fault_of(const DeviceFacts& device, bool sharing);

/// Ends this worker, whose GL context is dead, and has another started. Throws std::runtime_error
/// where there is no supervisor.
[[noreturn]] void restart_for_lost_display();
/// Whether the last worker ended in that way.
bool display_was_lost();

/// Leaves text with the supervisor, which the next worker can recall() after a fault.
void remember(const std::string& name, std::string_view text);
std::optional<std::string> recall(const std::string& name);

/// Writes one piece of standard output, wholly or not at all, even if a driver crashes meanwhile.
/// `more` follows `bytes`, and is not copied. Throws std::system_error.
void write_output(std::string_view bytes, std::string_view more = {});
/// How many pieces earlier workers wrote. This worker must carry on after them.
int outputs_already_written();

/// Says that the work is done. A driver that then crashes or hangs as it closes changes nothing.
void report_finished(int exit_status);

/// Ends a worker whose work is done, with no destructors, and spares the user the wait while the
/// system closes its drivers. It returns where there is no supervisor, and under
/// MANDELSCOPE_CLOSE_DRIVERS, after report_finished().
void leave_drivers_open(int exit_status);

}  // namespace mscope
