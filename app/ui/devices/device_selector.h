#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "app/ui/widgets/notices.h"
#include "io/store/settings.h"
#include "probe/machine.h"

namespace mscope {

/// What the user chose for a pane.
struct DeviceSelection {
  DeviceRequest request;
  Precision precision = Precision::automatic;

  bool operator==(const DeviceSelection&) const = default;
};

constexpr size_t max_panes = 8;
/// The first, which is absent, stands for auto.
inline constexpr auto route_choices = [] {
  std::array<std::optional<Route>, all_routes.size() + 1> choices;
  std::ranges::copy(all_routes, choices.begin() + 1);
  return choices;
}();
inline constexpr std::array<Precision, 3> precision_choices{Precision::automatic, Precision::f32,
                                                            Precision::f64};

const char* name_of(std::optional<Route> route);

DeviceSetting to_setting(const DeviceSelection& selection);

/// Reads "cpu,cl:0.0+f32+copy". Throws InputError.
std::vector<DeviceSelection> parse_panes(std::string_view text);

/// A pane for each usable device, but one for a driver that is listed twice. A lone device is
/// compared with itself, in f32 and f64.
std::vector<DeviceSelection> default_panes(const std::vector<DeviceEntry>& devices);

/// Why the device in use cannot have that precision; empty when it can.
std::string obstacle(const std::optional<Choice>& in_use, Precision precision);

/// Names the GPU that a problem leaves idle, and says what to do.
std::string idle_gpu_text(const Problem& problem);

/// The machine's devices, and those that the user has chosen to draw with.
class DeviceSelector {
 public:
  /// Starts the probe in the background. Until it has finished, only the native engine is known.
  DeviceSelector(const Settings& settings, GlApi api, Notices& notices);

  const Machine& machine() const { return machine_; }
  bool probing() const { return probe_.running(); }
  /// Takes the probe's result if it is ready. Returns true from the call that does so.
  bool finish_probe();

  /// Asks for a pane for each device, which update() grants once the probe has finished.
  void compare_all() { awaits_all_ = true; }
  bool awaits_all() const { return awaits_all_; }
  void update();

  /// One for each pane.
  std::vector<DeviceSelection> selections() const {
    return side_by_side.empty() ? std::vector{selection} : side_by_side;
  }
  /// The devices for a poster or a video, the best first.
  std::vector<Choice> export_choices() const;

  /// Why none of the devices that `chosen` allows has the route; empty when one does.
  std::string obstacle(const DeviceSelection& chosen, std::optional<Route> route) const;
  /// A sentence on what was given up, with the device's title in place of its id.
  std::string describe(const Fallback& fallback, const std::optional<Choice>& in_use) const;

  /// These change the first pane, and pass over what it cannot have. `in_use` is what draws it now.
  void next_device(const std::optional<Choice>& in_use);
  void next_route();
  void next_precision(const std::optional<Choice>& in_use);
  void toggle_side_by_side();

  DeviceSelection selection;
  std::vector<DeviceSelection> side_by_side;  ///< Empty for the single pane of `selection`.

 private:
  DeviceSelection& first() { return side_by_side.empty() ? selection : side_by_side.front(); }

  Notices& notices_;
  Machine machine_ = Machine::native_only();
  BackgroundJob probe_;
  bool awaits_all_ = false;
};

}  // namespace mscope
