#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "device/choice.h"
#include "device/facts.h"
#include "present/gl_context.h"

namespace mscope {

/// What the user asked for with --device and --route.
struct Wish {
  std::string device = "auto";  ///< "auto", "cpu", "cl:P.D", "all", or a part of a name.
  std::optional<Route> route;   ///< Absent for auto.
  bool keep_display_free = false;

  bool operator==(const Wish&) const = default;
};

/// A device as `devices` and the panel list it.
struct DeviceEntry {
  DeviceFacts facts;
  bool usable = false;
  bool drives_display = false;
  std::vector<Route> routes;  ///< Those that work, best first; empty with no display.
  std::string reason;
};

struct Ranking {
  std::vector<Choice> choices;      ///< Best first. The native engine is always among them.
  std::vector<Fallback> fallbacks;  ///< What was wished for, or would have led, and cannot be had.
  bool wish_granted = true;         ///< False when a named device or route is not the first choice.
};

/// The first call of main(), before any thread starts. Returns an exit status when this process is
/// a probe's child and has done its work.
std::optional<int> start_probe_support(int argc, char** argv);

/// What the probe learnt about this machine's drivers and devices. A value, safe to copy between
/// threads.
class Machine {
 public:
  /// Only the native engine. Instant, and loads no driver.
  static Machine native_only();

  /// Lists and tries every device in child processes, or reads the cache. With `display`, routes
  /// are tried too. May take seconds, on any thread. OpenCL must not be called before it returns.
  static Machine probe(std::optional<GlApi> display, const std::stop_token& stop = {});

  const std::vector<DeviceEntry>& devices() const;

  Ranking rank(const Wish& wish) const;

  /// The text of `doctor`.
  std::string diagnosis() const;
};

/// For commands with no display: probes only as much as the wish needs (nothing for "cpu"). For a
/// named device the list holds it alone; one that does not exist is an InputError, and one that
/// does not work a std::runtime_error.
Ranking choose_without_display(const Wish& wish);

/// Notes a measured time for a whole frame, which later rankings on this machine use.
void record_frame_time(const DeviceFacts& device, Route route, const std::string& scene,
                       double nanoseconds_per_pixel);

}  // namespace mscope
