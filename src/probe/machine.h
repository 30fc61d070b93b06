#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "device/choice.h"
#include "device/facts.h"
#include "device/ranking.h"
#include "present/gl_context.h"
#include "probe/findings.h"

namespace mscope {

/// If the arguments make this process a child of the probe, does its work and never returns.
void serve_probe_if_asked(const std::vector<std::string>& arguments);

/// Must be called before any probe, and before any thread starts.
void start_probe_support();

/// What the probe learnt about this machine's drivers and devices. A value, safe to copy between
/// threads.
class Machine {
 public:
  /// Only the native engine. Instant, and loads no driver.
  static Machine native_only();

  /// Lists and tries every device in child processes, or reads the cache. With `display`, routes
  /// are tried too. May take seconds, on any thread. OpenCL must not be called before it returns.
  /// After a stop it returns native_only().
  static Machine probe(std::optional<GlApi> display, const std::stop_token& stop = {},
                       Retest retest = Retest::nothing);

  /// The native engine comes first.
  const std::vector<DeviceEntry>& devices() const { return report_->devices; }
  const std::optional<DisplayFacts>& display() const { return report_->display; }
  /// Drivers that were left out or gave nothing, and GPUs that OpenCL lacks.
  const std::vector<Problem>& problems() const { return report_->problems; }

  bool has_usable_gpu() const;
  /// Whether the display's GPU could be kept free, with another GPU to do the work.
  bool has_spare_gpu() const;

  Ranking rank(const DeviceRequest& requested) const;

  /// The text of `devices`.
  std::string summary() const;
  /// The text of `doctor`.
  std::string diagnosis() const;
  /// The JSON of `devices`, or with `details` that of `doctor`.
  std::string to_json(bool details) const;

 private:
  explicit Machine(MachineReport report);

  std::shared_ptr<const MachineReport> report_;
};

/// Ranks devices for commands with no display, probing only as much as the request needs (nothing
/// for "cpu"). A named device is the only choice returned: if it does not exist this throws
/// InputError, and if it does not work, std::runtime_error. Afterwards the process can use only the
/// devices that were returned.
Ranking choose_without_display(const DeviceRequest& requested, const std::stop_token& stop = {});

/// Notes a measured time for a whole frame, which later rankings on this machine use. Devices are
/// compared on equal `scene` strings, so those should tell views and sizes apart.
void record_frame_time(const DeviceFacts& device, Route route, const std::string& scene,
                       double nanoseconds_per_pixel, double spread);

}  // namespace mscope
