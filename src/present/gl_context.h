#pragma once

#include <memory>
#include <optional>
#include <string>

#include "device/facts.h"

struct GLFWwindow;

namespace mscope {

enum class GlApi { automatic, glx, egl };

/// Owns a GL 3.3 core context: a window's, a hidden one, or a surfaceless one.
/// Create and destroy it on the main thread.
class GlContext {
 public:
  virtual ~GlContext() = default;

  /// Starts GLFW if need be, opens a window, makes its context current and loads GL. The caller
  /// may show it when ready. Throws std::runtime_error, saying why, when there is no display.
  static std::unique_ptr<GlContext> open_window(int width, int height, const char* title,
                                                GlApi api);

  /// For commands: a hidden window, or with no display and GlApi::egl a surfaceless context, made
  /// current. Null when there is no display, with the cause in `why_not`.
  static std::unique_ptr<GlContext> open_hidden(GlApi api, std::string* why_not = nullptr);

  /// About the context that this process opened last, if any. For any thread.
  static std::optional<DisplayFacts> display();

  /// Whether a reset of the GPU has killed this thread's context, with all that shares with it.
  static bool current_is_lost();

  /// A hidden context that shares textures with this one, for a worker thread. Not current.
  virtual std::unique_ptr<GlContext> make_shared_context() = 0;

  virtual void make_current() = 0;
  virtual void release_current() = 0;

  /// Null for a surfaceless context.
  virtual GLFWwindow* window() const = 0;
};

}  // namespace mscope
