#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "io/store/settings.h"
#include "present/gl_context.h"

namespace mscope {

/// The name under which the window leaves its Settings with the supervisor.
constexpr const char* window_state_name = "window";

struct WindowPlan {
  Clock::time_point launched = Clock::now();
  Settings stored;                  ///< From the settings file. Back leads to its location.
  Settings initial;                 ///< With the command line's options applied.
  std::optional<Location> avoided;  ///< The stored view, if it never finished and is skipped.
  std::vector<std::string> warnings;
  std::optional<UserShader> offered_shader;   ///< As in LoadedLocation.
  std::vector<std::string> notes;             ///< On how the place was read.
  std::optional<std::filesystem::path> file;  ///< The command's FILE, whose entries may be listed.

  GlApi gl_api = GlApi::automatic;
  std::optional<Size> size;  ///< From --size, which the monitor's scale does not multiply.
  bool hide_panel = false;
  bool compare_all = false;  ///< A pane for each device.
  bool compare_speeds = false;
  bool limit_is_users = false;  ///< It did not come with a place, so a zoom leaves it alone.
  bool show_difference = false;
  std::optional<std::filesystem::path> status_file;
  std::optional<std::filesystem::path> picture_log;
  std::optional<std::filesystem::path> screenshot;
  bool exit_when_done = false;
};

/// Runs the window until it is closed, and returns the exit status.
int run_window(const WindowPlan& plan);

}  // namespace mscope
