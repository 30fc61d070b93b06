#pragma once

#include <array>
#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "base/geometry.h"

struct GLFWwindow;

namespace mscope {

struct InputEvent {
  enum class Kind { key, character, button, scroll };

  Kind kind = Kind::key;
  int code = 0;  ///< GLFW's key or button, or a code point.
  int scancode = 0;
  int action = 0;  ///< A character has the action of the key that typed it.
  int mods = 0;
  Point at;
  Point scroll;
  int key = 0;  ///< For a character, GLFW's key that typed it.

  /// Whether Ctrl is held, or Cmd, which does the same on a Mac.
  bool with_control() const;

  /// "Ctrl+S", "Shift+C", "?" or "Left"; empty when it is no keystroke. Letters follow the
  /// keyboard's layout.
  std::string chord() const;
  /// For a character that is no Latin letter, the chord of its key on a US keyboard. This lets
  /// shortcuts work in Russian or Greek, and on the French row of digits.
  std::string chord_by_position() const;
  /// Whether the key is being held down.
  bool is_repeat() const;
};

/// What one frame sees. Positions are in framebuffer pixels.
struct InputFrame {
  std::vector<InputEvent> events;
  Point pointer;
  bool pointer_inside = false;
  std::array<bool, 3> held{};  ///< Left, right, middle.
  int mods = 0;
  std::vector<std::filesystem::path> dropped;
};

/// Queues a window's events, and gives every press and release a frame of its own. Dear ImGui would
/// otherwise miss a click that begins and ends within one slow frame. It must outlive the last wait
/// for events.
class Input {
 public:
  explicit Input(GLFWwindow* window);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  /// Whether there is input that next_frame() has not returned yet.
  bool pending() const { return changed_ || !queue_.empty(); }
  /// Without events, they stay in the queue.
  InputFrame next_frame(bool with_events);

 private:
  static Input& of(GLFWwindow* window);
  void push(InputEvent event);
  void point_at(double x, double y);
  void measure_pixel_ratio();
  int held_modifiers() const;

  GLFWwindow* window_;
  std::deque<InputEvent> queue_;
  InputFrame state_;
  InputEvent last_key_;
  double pixel_ratio_ = 1;
  bool changed_ = false;
};

}  // namespace mscope
