#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "io/location.h"

namespace mscope {

/// A device, route and precision by their names on the command line.
struct DeviceSetting {
  std::string device = "auto";
  std::string route = "auto";
  std::string precision = "auto";
  bool keep_display_free = false;

  bool operator==(const DeviceSetting&) const = default;
};

enum class Theme { dark, light };
constexpr std::array<const char*, 2> theme_names{"dark", "light"};

struct Preferences {
  /// The size when neither full screen nor maximised, before the monitor's scale is applied.
  Size window{1280, 720};
  bool fullscreen = false;
  bool panel_visible = true;  ///< Without it, the window shows the picture alone.
  bool side_panel = true;
  double panel_width = 21;  ///< In font heights.
  std::string tab = "Location";
  Theme theme = Theme::dark;
  std::set<std::string> hints{"move", "explore", "palette"};  ///< Those that are still shown.
  double scale = 0;  ///< Of the controls; 0 follows the monitor.
  int supersample = 2;
  bool scroll_pans = false;  ///< For touchpads: two fingers move the picture, and Ctrl zooms.
  std::string folder;        ///< Where the file dialog opens.
  std::vector<std::string> recent_files;  ///< The newest first.
  bool axes = false;

  bool operator==(const Preferences&) const = default;
};

/// The state that the window restores when it opens.
struct Settings {
  Location location;
  DeviceSetting device;
  std::vector<DeviceSetting> panes;  ///< Empty unless devices are side by side.
  Preferences preferences;
  /// Present while `location` is overdue on its device: the last location that was drawn. A window
  /// that finds it there opens that one instead, on the automatic device.
  std::optional<Location> retreat;

  bool operator==(const Settings&) const = default;
};

struct LoadedSettings {
  Settings settings;  ///< The defaults when there is no file, or one that cannot be read.
  std::optional<std::string> problem;  ///< Says why it cannot.
};

/// For handing settings to another process of this version.
std::string settings_to_text(const Settings& settings);
Settings settings_from_text(const std::string& text);

std::filesystem::path settings_path();
LoadedSettings load_settings(const std::filesystem::path& path);

/// Stores what has changed since `before`, and keeps what other windows have stored meanwhile.
/// Throws std::runtime_error, and leaves the file alone, when that cannot be read.
void save_settings(const std::filesystem::path& path, const Settings& settings,
                   const Settings& before);

}  // namespace mscope
