#include "app/ui/window/input.h"

#include <cctype>
#include <utility>

#include "app/ui/window/gl.h"

namespace mscope {

namespace {

using Kind = InputEvent::Kind;

bool is_modifier(int key) { return key >= GLFW_KEY_LEFT_SHIFT && key <= GLFW_KEY_RIGHT_SUPER; }

std::string key_name(const InputEvent& event) {
  static constexpr std::pair<int, const char*> names[]{
      {GLFW_KEY_ESCAPE, "Esc"},     {GLFW_KEY_ENTER, "Enter"}, {GLFW_KEY_KP_ENTER, "Enter"},
      {GLFW_KEY_TAB, "Tab"},        {GLFW_KEY_LEFT, "Left"},   {GLFW_KEY_RIGHT, "Right"},
      {GLFW_KEY_UP, "Up"},          {GLFW_KEY_DOWN, "Down"},   {GLFW_KEY_PAGE_UP, "PgUp"},
      {GLFW_KEY_PAGE_DOWN, "PgDn"}, {GLFW_KEY_HOME, "Home"},   {GLFW_KEY_BACKSPACE, "Backspace"},
      {GLFW_KEY_F1, "F1"},          {GLFW_KEY_F6, "F6"},       {GLFW_KEY_F9, "F9"},
      {GLFW_KEY_F10, "F10"},        {GLFW_KEY_F11, "F11"}};
  for (const auto& [key, name] : names) {
    if (key == event.code) return name;
  }
  // Without Ctrl, a letter is handled when its character event arrives.
  if (!event.with_control() || event.code < GLFW_KEY_SPACE || event.code > GLFW_KEY_Z) return {};
  const char* printed = glfwGetKeyName(event.code, event.scancode);
  const bool latin = printed != nullptr && printed[0] >= 'a' && printed[0] <= 'z';
  return {static_cast<char>(latin ? std::toupper(printed[0]) : event.code)};
}

bool needs_own_frame(const InputEvent& event) {
  if (event.kind == Kind::button) return true;
  if (event.kind != Kind::key || event.action == GLFW_REPEAT) return false;
  if (event.code == GLFW_KEY_LEFT_SHIFT || event.code == GLFW_KEY_RIGHT_SHIFT) return false;
  return event.code >= GLFW_KEY_ESCAPE || event.code == GLFW_KEY_SPACE || event.with_control();
}

}  // namespace

bool InputEvent::with_control() const { return (mods & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0; }

std::string InputEvent::chord() const {
  const std::string shift = (mods & GLFW_MOD_SHIFT) != 0 ? "Shift+" : "";
  if (kind == Kind::character && code < 128) {
    if (code == ' ') return "Space";
    return (std::isalpha(code) != 0 ? shift : "") + static_cast<char>(std::toupper(code));
  }
  if (kind != Kind::key || action == GLFW_RELEASE) return {};
  const std::string name = key_name(*this);
  if (name.empty()) return {};
  return std::string(with_control() ? "Ctrl+" : "") + ((mods & GLFW_MOD_ALT) != 0 ? "Alt+" : "") +
         shift + name;
}

std::string InputEvent::chord_by_position() const {
  const bool shifted = (mods & GLFW_MOD_SHIFT) != 0;
  if (kind != Kind::character || key <= GLFW_KEY_SPACE || key > GLFW_KEY_GRAVE_ACCENT) return {};
  if ((code < 128 && std::isalpha(code) != 0) || (shifted && std::isalpha(key) == 0)) return {};
  return InputEvent{.kind = kind, .code = key, .mods = mods}.chord();
}

bool InputEvent::is_repeat() const { return action == GLFW_REPEAT; }

Input::Input(GLFWwindow* window) : window_(window) {
  glfwSetWindowUserPointer(window, this);
  measure_pixel_ratio();
  Point pointer;
  glfwGetCursorPos(window, &pointer.x, &pointer.y);
  point_at(pointer.x, pointer.y);

  glfwSetKeyCallback(window, [](GLFWwindow* w, int key, int scancode, int action, int mods) {
    // On X11, the event of a modifier key carries the modifiers from before that key changed.
    of(w).push({Kind::key, key, scancode, action, is_modifier(key) ? 0 : mods});
    if (action != GLFW_RELEASE) of(w).last_key_ = of(w).queue_.back();
  });
  glfwSetCharCallback(window, [](GLFWwindow* w, unsigned code) {
    const InputEvent key = std::exchange(of(w).last_key_, {});
    of(w).push({.kind = Kind::character,
                .code = static_cast<int>(code),
                .action = key.action,
                .key = key.code});
  });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* w, int button, int action, int mods) {
    of(w).push({Kind::button, button, 0, action, mods});
  });
  glfwSetScrollCallback(window, [](GLFWwindow* w, double x, double y) {
    of(w).push({.kind = Kind::scroll, .scroll = {x, y}});
  });
  glfwSetCursorPosCallback(window, [](GLFWwindow* w, double x, double y) {
    of(w).point_at(x, y);
    of(w).state_.pointer_inside = true;
  });
  glfwSetCursorEnterCallback(window, [](GLFWwindow* w, int entered) {
    of(w).state_.pointer_inside = entered != 0;
    of(w).changed_ = true;
  });
  glfwSetDropCallback(window, [](GLFWwindow* w, int count, const char** paths) {
    for (int i = 0; i < count; ++i) {
      of(w).state_.dropped.emplace_back(reinterpret_cast<const char8_t*>(paths[i]));
    }
    of(w).changed_ = true;
  });
  const auto touch = [](GLFWwindow* w, auto...) { of(w).changed_ = true; };
  glfwSetFramebufferSizeCallback(window,
                                 [](GLFWwindow* w, int, int) { of(w).measure_pixel_ratio(); });
  glfwSetWindowRefreshCallback(window, touch);
  glfwSetWindowIconifyCallback(window, touch);
  glfwSetWindowContentScaleCallback(window, touch);
  glfwSetWindowCloseCallback(window, touch);
}

Input& Input::of(GLFWwindow* window) {
  return *static_cast<Input*>(glfwGetWindowUserPointer(window));
}

void Input::push(InputEvent event) {
  event.at = state_.pointer;
  event.mods |= held_modifiers();
  queue_.push_back(event);
}

void Input::point_at(double x, double y) {
  state_.pointer = {x * pixel_ratio_, y * pixel_ratio_};
  changed_ = true;
}

void Input::measure_pixel_ratio() {
  int window = 0;
  int framebuffer = 0;
  glfwGetWindowSize(window_, &window, nullptr);
  glfwGetFramebufferSize(window_, &framebuffer, nullptr);
  if (window > 0 && framebuffer > 0) pixel_ratio_ = static_cast<double>(framebuffer) / window;
  changed_ = true;
}

int Input::held_modifiers() const {
  constexpr int to_right_hand = GLFW_KEY_RIGHT_SHIFT - GLFW_KEY_LEFT_SHIFT;
  int mods = 0;
  // Shift, Control, Alt and Super are in the same order as keys and as bits.
  for (int bit = 0; bit < 4; ++bit) {
    const int key = GLFW_KEY_LEFT_SHIFT + bit;
    if (glfwGetKey(window_, key) == GLFW_PRESS ||
        glfwGetKey(window_, key + to_right_hand) == GLFW_PRESS) {
      mods |= 1 << bit;
    }
  }
  return mods;
}

InputFrame Input::next_frame(bool with_events) {
  std::vector<InputEvent> events;
  bool alone = false;
  while (with_events && !queue_.empty() && !alone) {
    const InputEvent& event = queue_.front();
    alone = needs_own_frame(event);
    if (alone && !events.empty()) break;
    if (event.kind == Kind::button && event.code < std::ssize(state_.held)) {
      state_.held[event.code] = event.action == GLFW_PRESS;
    }
    events.push_back(event);
    queue_.pop_front();
  }
  InputFrame frame = state_;
  state_.dropped.clear();
  frame.mods = events.empty() ? held_modifiers() : events.back().mods;
  if (alone) frame.pointer = events.back().at;
  frame.events = std::move(events);
  changed_ = frame.pointer != state_.pointer;
  return frame;
}

}  // namespace mscope
