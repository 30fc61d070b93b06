#include "io/store/settings.h"

#include <algorithm>

#include "base/system.h"
#include "io/json.h"
#include "io/migrations.h"
#include "io/store/stored_json.h"

namespace mscope {

NLOHMANN_JSON_SERIALIZE_ENUM(Theme, {{Theme::dark, theme_names[0]}, {Theme::light, theme_names[1]}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DeviceSetting, device, route, precision,
                                                keep_display_free)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Preferences, window, fullscreen, panel_visible,
                                                side_panel, panel_width, tab, theme, hints, scale,
                                                supersample, scroll_pans, folder, recent_files,
                                                axes)

namespace {

Settings from_contents(const nlohmann::json& contents) {
  const auto location = [&](const char* key) {
    return location_from_text(contents.at(key).get<std::string>(), key).accept_shader();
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
  preferences.panel_width = std::clamp(preferences.panel_width, 0.0, 1000.0);
  if (preferences.scale != 0) preferences.scale = std::clamp(preferences.scale, 0.5, 4.0);
  return settings;
}

nlohmann::json to_contents(const Settings& settings) {
  nlohmann::json contents{{"format", settings_version},
                          {"location", location_to_text(settings.location)},
                          {"device", settings.device},
                          {"panes", settings.panes},
                          {"preferences", settings.preferences}};
  if (settings.retreat) contents["retreat"] = location_to_text(*settings.retreat);
  return contents;
}

}  // namespace

std::string settings_to_text(const Settings& settings) { return json_text(to_contents(settings)); }

Settings settings_from_text(const std::string& text) {
  return from_contents(nlohmann::json::parse(text));
}

std::filesystem::path settings_path() { return config_folder() / "settings.json"; }

LoadedSettings load_settings(const std::filesystem::path& path) {
  LoadedSettings loaded;
  loaded.problem = read_stored(path, [&](nlohmann::json& contents) {
    migrate_settings(contents);
    loaded.settings = from_contents(contents);
  });
  return loaded;
}

void save_settings(const std::filesystem::path& path, const Settings& settings,
                   const Settings& before) {
  nlohmann::json earlier = to_contents(before);
  // A retreat belongs to its location, so the two are always replaced together.
  if (settings.location != before.location || settings.retreat != before.retreat)
    earlier["location"] = earlier["retreat"] = nullptr;
  update_stored(path, earlier, to_contents(settings), [](nlohmann::json& contents) {
    migrate_settings(contents);
    from_contents(contents);
  });
}

}  // namespace mscope
