#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "present/gl_context.h"
#include "probe/findings.h"

// A probe runs one task that may crash or hang in a child process, which sends back one result.

namespace mscope {

enum class ProbeTask { read_display, list, compute_test, ask_for_display, try_route, time_frame };

/// How long one step of a probe may take. A device that has hung on one route gets the shorter time
/// on its other routes, so that two hangs together take under 15 s.
constexpr int step_limit_ms = 11'000;
constexpr int short_step_limit_ms = 3'000;

struct ProbeRequest {
  ProbeTask task = ProbeTask::list;
  std::vector<std::string> drivers;
  bool with_gl = false;
  GlApi api = GlApi::automatic;
  DeviceFacts device;
  Route route = Route::copy;
  int step_ms = step_limit_ms;
};

/// Each ProbeTask fills in only the fields that concern it.
struct ProbeResult {
  Verdict verdict;
  bool died_on_doubles = false;  ///< It crashed or hung after it had turned from f32 to f64.
  bool gl_failed = false;        ///< The failure came before any OpenCL call.
  DisplayFacts display;
  std::vector<ListedPlatform> platforms;
  std::string load_error;  ///< Why a lone driver that gave no platform cannot be loaded.
  Trial trial;
  int device_index = -1;  ///< The device that the driver named as the display's.
  double nanoseconds_per_pixel = 0;
};

constexpr const char* child_flag = "--probe-child";
constexpr const char* opening_gl_step = "opening OpenGL";

/// Runs the probes in parallel, each in its own child. Throws Cancelled after a stop, and
/// std::system_error when no child starts.
std::vector<ProbeResult> run_probes(std::span<const ProbeRequest> probes,
                                    const std::stop_token& stop);
ProbeResult run_probe(const ProbeRequest& probe, const std::stop_token& stop);

/// Runs the probe in the child process, sends the result to the parent, and exits.
[[noreturn]] void serve_probe(const ProbeRequest& probe);

}  // namespace mscope
