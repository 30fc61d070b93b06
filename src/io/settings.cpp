#include "io/settings.h"

#include <algorithm>

#include "base/system.h"
#include "io/stored_json.h"

namespace mscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DeviceSetting, device, route, precision,
                                                keep_display_free)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Preferences, window, fullscreen, panel_visible,
                                                open_sections, scale, supersample, scroll_pans,
                                                folder, recent_files, axes)

namespace {

constexpr int settings_format = 1;

/// A release that reads only version 1 of locations would set all the settings aside for a newer
/// one. So that one goes under a key of its own, and such a release finds the whole set.
std::string newer_key(const std::string& key) { return key + "_2"; }

void store(nlohmann::json& contents, const std::string& key, const Location& location) {
  const bool newer = location_version(location) > 1;
  if (newer) contents[newer_key(key)] = location_to_text(location);
  contents[key] =
      location_to_text(newer ? Location{.colouring = {location.colouring.palette}} : location);
}

Settings from_contents(const nlohmann::json& contents) {
  const auto location = [&](const char* key) {
    const std::string stored = contents.contains(newer_key(key)) ? newer_key(key) : key;
    return location_from_text(contents.at(stored).get<std::string>(), stored).accept_shader();
  };
  Settings settings{.location = location("location"),
                    .device = contents.value("device", DeviceSetting{}),
                    .panes = contents.value("panes", std::vector<DeviceSetting>{}),
                    .preferences = contents.value("preferences", Preferences{})};
  if (contents.contains("retreat")) settings.retreat = location("retreat");

  Preferences& preferences = settings.preferences;
  preferences.window = {std::clamp(preferences.window.width, 64, 16384),
                        std::clamp(preferences.window.height, 64, 16384)};
  preferences.supersample = std::clamp(preferences.supersample, 1, 8);
  if (preferences.scale != 0) preferences.scale = std::clamp(preferences.scale, 0.5, 4.0);
  return settings;
}

nlohmann::json to_contents(const Settings& settings) {
  nlohmann::json contents{{"device", settings.device},
                          {"panes", settings.panes},
                          {"preferences", settings.preferences}};
  store(contents, "location", settings.location);
  if (settings.retreat) store(contents, "retreat", *settings.retreat);
  return contents;
}

}  // namespace

std::string settings_to_text(const Settings& settings) {
  return to_contents(settings).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Settings settings_from_text(const std::string& text) {
  return from_contents(nlohmann::json::parse(text));
}

std::filesystem::path settings_path() { return config_folder() / "settings.json"; }

LoadedSettings load_settings(const std::filesystem::path& path) {
  LoadedSettings loaded;
  loaded.problem = read_stored(path, settings_format, [&](const nlohmann::json& contents) {
    loaded.settings = from_contents(contents);
  });
  return loaded;
}

void save_settings(const std::filesystem::path& path, const Settings& settings) {
  write_stored(path, settings_format, to_contents(settings), false);
}

}  // namespace mscope
