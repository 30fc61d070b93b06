#include "app/ui/window/desktop_window.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>

#include "app/ui/window/gl.h"
#include "embedded/icon.h"
#include "io/formats.h"
#include "io/pictures/png_file.h"
#include "present/gl_context.h"

namespace mscope {

namespace {

/// The monitor that holds the window's middle, or else the first.
GLFWmonitor* monitor_under(Rect window) {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    Rect area;
    glfwGetMonitorWorkarea(monitor, &area.x, &area.y, &area.width, &area.height);
    const int x = window.x + window.width / 2 - area.x;
    const int y = window.y + window.height / 2 - area.y;
    if (x >= 0 && y >= 0 && x < area.width && y < area.height) return monitor;
  }
  return glfwGetPrimaryMonitor();
}

}  // namespace

DesktopWindow::DesktopWindow(GLFWwindow* window, std::optional<Size> size) : window_(window) {
  if (size) {
    glfwSetWindowSize(window_, size->width, size->height);
    return;
  }
  // At a scale of 150%, the default size would be as large as a whole 1920x1080 screen.
  Size screen;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &screen.width, &screen.height);
  }
  Size scaled;
  glfwGetWindowSize(window_, &scaled.width, &scaled.height);
  if (screen.area() > 0 && (scaled.width > screen.width || scaled.height > screen.height)) {
    glfwSetWindowSize(window_, std::min(scaled.width, screen.width * 9 / 10),
                      std::min(scaled.height, screen.height * 9 / 10));
  }
}

void DesktopWindow::show() {
  // Under Wayland, a swap that waits for the display blocks for as long as the window is hidden,
  // in GLFW before 3.5. A compositor never shows a torn frame, so there the swap need not wait.
  const bool wayland = std::getenv("WAYLAND_DISPLAY") != nullptr &&
                       GlContext::display().value_or(DisplayFacts{}).binding == "EGL";
  glfwSwapInterval(wayland ? 0 : 1);
  // Wayland and macOS ignore this, and take the icon from the installed program.
  Image icon = decode_png(embedded::icon(), "the icon");
  const GLFWimage image{icon.size.width, icon.size.height,
                        reinterpret_cast<unsigned char*>(icon.pixels.data())};
  glfwSetWindowIcon(window_, 1, &image);
  glfwShowWindow(window_);
}

void DesktopWindow::synchronise(Preferences& preferences) {
  if (before_fullscreen_) {
    if (preferences.fullscreen) return;
    const auto [x, y, width, height] = *before_fullscreen_;
    glfwSetWindowMonitor(window_, nullptr, x, y, width, height, GLFW_DONT_CARE);
    before_fullscreen_.reset();
    return;
  }
  if (!preferences.fullscreen) {
    const Size pixels = framebuffer();
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    if (pixels.area() > 0 && glfwGetWindowAttrib(window_, GLFW_MAXIMIZED) == 0) {
      preferences.window = {static_cast<int>(std::lround(pixels.width / scale)),
                            static_cast<int>(std::lround(pixels.height / scale))};
    }
    return;
  }
  Rect rect;
  glfwGetWindowSize(window_, &rect.width, &rect.height);
  glfwGetWindowPos(window_, &rect.x, &rect.y);
  GLFWmonitor* monitor = monitor_under(rect);
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  preferences.fullscreen = mode != nullptr;
  if (mode == nullptr) return;
  before_fullscreen_ = rect;
  glfwSetWindowAttrib(window_, GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

Size DesktopWindow::framebuffer() const {
  Size size;
  if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == 0) {
    glfwGetFramebufferSize(window_, &size.width, &size.height);
  }
  return size;
}

float DesktopWindow::scale(const Preferences& preferences) const {
  auto scale = static_cast<float>(preferences.scale);
  if (scale == 0) glfwGetWindowContentScale(window_, &scale, nullptr);
  return std::clamp(scale, 0.5F, 4.F);
}

void DesktopWindow::save_screenshot(const std::filesystem::path& path,
                                    const Location& location) const {
  const Size size = framebuffer();
  std::vector<uint32_t> pixels(size.area());
  glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  const auto row = [&](int y) { return pixels.begin() + static_cast<ptrdiff_t>(y) * size.width; };
  for (int y = 0; y < size.height / 2; ++y)
    std::swap_ranges(row(y), row(y + 1), row(size.height - 1 - y));
  save_pixels(path, size, pixels, location_to_text(location));
}

}  // namespace mscope
