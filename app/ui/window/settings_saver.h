#pragma once

#include "app/ui/picture/pane.h"
#include "app/ui/window/background_writer.h"

namespace mscope {

/// Writes the settings file shortly after each change, so that a killed window loses nothing.
class SettingsSaver {
 public:
  /// Command-line options apply to one run only. So a setting that still has its value from
  /// `initial` is written with its value from `stored`.
  SettingsSaver(Settings stored, Settings initial)
      : stored_(std::move(stored)), initial_(std::move(initial)) {}

  /// `--side-by-side all` gets its panes only when the devices are known.
  void set_initial_panes(std::vector<DeviceSetting> panes) { initial_.panes = std::move(panes); }

  /// Call once a frame. `pane` is watched for a view that never finishes.
  void update(Settings current, const Pane& pane);
  /// Starts the last write, which the destructor waits for.
  void close(Settings current, const Pane& pane);

 private:
  Settings without_overrides(Settings current) const;
  void write(Settings settings);

  Settings stored_;
  Settings initial_;
  std::optional<Settings> written_;
  Clock::time_point next_write_;
  Location last_drawn_;
  std::optional<Clock::time_point> waiting_since_;
  Settings saved_ = load_settings(settings_path()).settings;  ///< Only the writer's thread uses it.
  BackgroundWriter writer_;
};

}  // namespace mscope
