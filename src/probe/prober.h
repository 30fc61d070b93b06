#pragma once

#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "present/gl_context.h"
#include "probe/findings.h"

namespace mscope {

/// Loads the cached findings, and runs probes to add whatever a caller needs that is missing. Calls
/// throw Cancelled after a stop, and std::runtime_error when no child can do its work.
class Prober {
 public:
  /// Lists the drivers, unless the cache has them.
  Prober(Retest retest, std::stop_token stop);

  const Findings& findings() const { return findings_; }

  /// Runs the compute test on the given devices that have no result yet. False if there were none.
  bool test(const std::vector<std::string>& ids);
  /// Makes test() try the device again if it gave an error, which may have been temporary.
  void forget_error(const std::string& id);

  /// Lists the drivers again with GL loaded, and asks them which device draws the display.
  const DisplayFindings& meet_display(const DisplayFacts& display, GlApi api);
  /// After meet_display(), tries each route of each device that passed the compute test.
  void try_routes(const DisplayFacts& display, GlApi api);

  /// Times each GPU among the choices by its first route, unless that has been done, or there is
  /// only one. The choices' devices must be placed in `order`. `gl` is absent with no display.
  void time_gpus(const std::vector<Choice>& choices, const DriverOrder& order,
                 std::optional<GlApi> gl);

 private:
  void relist(Retest retest);
  void ask_drivers(const DisplayFacts& display, GlApi api, DisplayFindings& found);

  Findings findings_;
  std::stop_token stop_;
};

/// A listed device, with its test results and its platform's index in a DriverOrder. If the order
/// lacks its platform, `present` is false: the index is then the listing's, and the device must not
/// be used.
struct PlacedDevice {
  ListedDevice listed;
  std::string driver_file;
  bool present = false;
};
std::vector<PlacedDevice> place_devices(const Findings& findings, const DriverOrder& order);

std::vector<DeviceFacts> facts_of(const std::vector<PlacedDevice>& devices);

}  // namespace mscope
