#pragma once

#include <string>
#include <vector>

#include "device/facts.h"

namespace mscope {

/// One way to make pictures. A ranked list of them is tried in order.
struct Choice {
  DeviceFacts device;
  Route route = Route::copy;
  std::string reason;  ///< Why it stands at this place in the list.
  /// For `--device all`: the other devices, which hand their tiles to `device`.
  std::vector<DeviceFacts> helpers;
};

/// A device or route that was given up, and why.
struct Fallback {
  std::string device;  ///< The id.
  std::string route;
  std::string reason;

  bool operator==(const Fallback&) const = default;
};

}  // namespace mscope
