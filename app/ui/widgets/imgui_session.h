#pragma once

#include <map>

#include "app/ui/window/input.h"
#include "io/store/settings.h"

namespace mscope {

/// Owns Dear ImGui, which works in framebuffer pixels here, and hides how its versions differ.
/// For another scale, destroy it and make a new one.
class ImGuiSession {
 public:
  ImGuiSession(GLFWwindow* window, float scale);
  ImGuiSession(const ImGuiSession&) = delete;
  ImGuiSession& operator=(const ImGuiSession&) = delete;
  ~ImGuiSession();

  float scale() const { return scale_; }

  /// With `navigating`, the arrows, Tab, Enter and Space work the controls.
  void begin_frame(const InputFrame& input, Size framebuffer, Theme chosen, bool navigating);
  void draw();

  /// Whether the pointer is over a panel, and whether a text field has the keyboard, in this frame.
  static bool has_pointer();
  static bool typing();

 private:
  void forward(const InputEvent& event);

  GLFWwindow* window_;
  float scale_;
  std::optional<Theme> theme_;
  bool navigating_ = false;
  std::map<int, int> pressed_as_;  ///< A key is released as the one that it was pressed as.
  bool space_presses_ = false;
  bool had_active_item_ = false;
};

}  // namespace mscope
