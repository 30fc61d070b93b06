#pragma once

#include <filesystem>
#include <optional>

#include "io/store/settings.h"

struct GLFWwindow;

namespace mscope {

/// The window's size, scale and full-screen state.
class DesktopWindow {
 public:
  /// Gives the window exactly `size` if there is one, or else shrinks it to fit its monitor.
  DesktopWindow(GLFWwindow* window, std::optional<Size> size);

  /// Shows the window, whose context must be current.
  void show();

  /// Enters or leaves full screen as `preferences` asks, and stores the window's size there.
  void synchronise(Preferences& preferences);

  /// Empty while the window is minimised.
  Size framebuffer() const;
  /// Framebuffer pixels for each unit of the panel: the preferred scale, or else the monitor's.
  float scale(const Preferences& preferences) const;

  /// Saves what has been drawn and not yet swapped.
  void save_screenshot(const std::filesystem::path& path, const Location& location) const;

 private:
  GLFWwindow* window_;
  std::optional<Rect> before_fullscreen_;
};

}  // namespace mscope
