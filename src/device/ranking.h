#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/choice.h"
#include "device/facts.h"

namespace mscope {

/// What the user asked for with --device and --route.
struct DeviceRequest {
  std::string device = "auto";  ///< "auto", "cpu", "cl:P.D", "all", or a part of a name.
  std::optional<Route> route;   ///< Absent for auto.
  bool keep_display_free = false;

  bool names_a_device() const { return device != "auto" && device != "all"; }
  bool operator==(const DeviceRequest&) const = default;
};

/// A device as `devices` and the panel list it.
struct DeviceEntry {
  DeviceFacts facts;
  bool usable = false;
  bool drives_display = false;
  std::vector<Route> routes;  ///< Those that work, best first; empty with no display.
  std::string reason;
  std::vector<Fallback> refused_routes;  ///< The other routes, and why not.
  std::string same_as;                   ///< The id of an earlier entry for the same hardware.
};

/// A measured time for a whole frame. Only times for one scene are compared.
struct FrameRecord {
  std::string device;  ///< From record_key().
  Route route = Route::copy;
  std::string scene;
  double nanoseconds_per_pixel = 0;
  double spread = 0;  ///< Of its frames' times, as a share. A difference inside it is a tie.
};

/// Names a device in a way that a new card or driver does not inherit.
std::string record_key(const DeviceFacts& device);

struct Ranking {
  std::vector<Choice> choices;      ///< Best first. The native engine is always among them.
  std::vector<Fallback> fallbacks;  ///< What was wished for, or would have led, and cannot be had.
  bool request_granted = true;      ///< False when a named device or route is not the first choice.
};

/// Whether `name`, as --device takes it, means this device.
bool answers_to(const DeviceFacts& device, const std::string& name);

/// Orders devices and routes. It depends on nothing but its arguments.
Ranking rank_devices(std::span<const DeviceEntry> devices, const DeviceRequest& requested,
                     std::span<const FrameRecord> records = {});

}  // namespace mscope
