#pragma once

#include <array>
#include <csignal>
#include <optional>
#include <string>
#include <vector>

namespace mscope {

/// The signals that ask the program to stop.
#ifdef _WIN32
constexpr std::array stop_signals{SIGINT, SIGTERM};
#else
constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};
#endif

/// A worker's first argument.
constexpr const char* worker_flag = "--supervised-worker";

/// Runs this program again, as a worker, and returns its exit status. When a driver crashes or
/// hangs the worker, it starts another that knows of the fault. Throws std::runtime_error for a
/// crash that no driver can be blamed for, and dies by the signal that stopped the worker, if any.
///
/// Where it can, it forks the first worker, in which it returns nothing.
std::optional<int> supervise(std::vector<std::string> arguments);

}  // namespace mscope
