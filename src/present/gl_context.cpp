#include "present/gl_context.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <glad/gl.h>

#include <array>
#include <mutex>
#include <stdexcept>

#include "present/window_system.h"

namespace mscope {

namespace {

std::mutex display_mutex;
std::optional<DisplayFacts> opened_display;

std::string last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "GLFW gave no reason";
}

/// Keeps GLFW running while any window exists.
class Glfw {
 public:
  explicit Glfw([[maybe_unused]] GlApi api) {
    expose_gl_libraries();
#ifdef GLFW_PLATFORM_X11
    // From 3.4 on, GLFW prefers Wayland, which has no GLX.
    const bool x11 = api == GlApi::glx && has_gl_api_choice();
    glfwInitHint(GLFW_PLATFORM, x11 ? GLFW_PLATFORM_X11 : GLFW_ANY_PLATFORM);
#endif
    glfwInitHint(GLFW_COCOA_CHDIR_RESOURCES, GLFW_FALSE);
    if (glfwInit() == GLFW_FALSE) {
      throw std::runtime_error(fmt::format("there is no display ({})", last_glfw_error()));
    }
  }
  Glfw(const Glfw&) = delete;
  Glfw& operator=(const Glfw&) = delete;
  ~Glfw() { glfwTerminate(); }

  static std::shared_ptr<Glfw> start(GlApi api) {
    static std::weak_ptr<Glfw> running;
    std::shared_ptr<Glfw> glfw = running.lock();
    if (!glfw) running = glfw = std::make_shared<Glfw>(api);
    return glfw;
  }
};

class WindowContext : public GlContext {
 public:
  WindowContext(std::shared_ptr<Glfw> glfw, int width, int height, const char* title, bool egl,
                const WindowContext* shared)
      : glfw_(std::move(glfw)), egl_(egl) {
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, egl ? GLFW_EGL_CONTEXT_API : GLFW_NATIVE_CONTEXT_API);
    // A Mac answers this request with its 4.1 context, if it is for a forward-compatible core one.
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "mandelscope");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "mandelscope");
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "mandelscope");
#endif
    const auto create = [&](int robustness) {
      robustness_ = robustness;
      glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, robustness);
      window_ = glfwCreateWindow(width, height, title, nullptr,
                                 shared != nullptr ? shared->window_ : nullptr);
    };
    // Only a robust context says that a reset has killed it. Some drivers refuse to make one, and
    // contexts that share textures must be of one kind.
    create(shared != nullptr ? shared->robustness_ : GLFW_LOSE_CONTEXT_ON_RESET);
    if (window_ == nullptr && shared == nullptr) create(GLFW_NO_ROBUSTNESS);
    if (window_ == nullptr) {
      throw std::runtime_error(
          fmt::format("the display gave no OpenGL 3.3 context ({})", last_glfw_error()));
    }
  }
  WindowContext(const WindowContext&) = delete;
  WindowContext& operator=(const WindowContext&) = delete;
  ~WindowContext() override { glfwDestroyWindow(window_); }

  std::unique_ptr<GlContext> make_shared_context() override {
    return std::make_unique<WindowContext>(glfw_, 1, 1, "", egl_, this);
  }
  void make_current() override { glfwMakeContextCurrent(window_); }
  void release_current() override { glfwMakeContextCurrent(nullptr); }
  GLFWwindow* window() const override { return window_; }

 private:
  std::shared_ptr<Glfw> glfw_;
  bool egl_;
  int robustness_ = GLFW_NO_ROBUSTNESS;
  GLFWwindow* window_ = nullptr;
};

std::string gl_text(GLenum name) {
  const GLubyte* text = glGetString(name);
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

DisplayFacts read_display_facts() {
  DisplayFacts facts{.vendor = gl_text(GL_VENDOR),
                     .renderer = gl_text(GL_RENDERER),
                     .version = gl_text(GL_VERSION),
                     .binding = current_binding()};
  if (GLAD_GL_EXT_memory_object != 0) {
    std::array<uint8_t, GL_UUID_SIZE_EXT> uuid{};
    glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid.data());
    facts.uuid = identity_text(uuid);
  }
  if (GLAD_GL_EXT_memory_object_win32 != 0) {
    std::array<uint8_t, GL_LUID_SIZE_EXT> luid{};
    glGetUnsignedBytevEXT(GL_DEVICE_LUID_EXT, luid.data());
    facts.luid = identity_text(luid);
  }
  glGetError();  // A driver without these answers is no fault of the next caller's.
  return facts;
}

}  // namespace

void adopt_current_context(GLADloadfunc find_function) {
  if (gladLoadGL(find_function) == 0) throw std::runtime_error("cannot load OpenGL's functions");
  const std::scoped_lock lock(display_mutex);
  opened_display = read_display_facts();
}

std::optional<DisplayFacts> GlContext::display() {
  const std::scoped_lock lock(display_mutex);
  return opened_display;
}

bool GlContext::current_is_lost() {
  return GLAD_GL_ARB_robustness != 0 && glGetGraphicsResetStatusARB() != GL_NO_ERROR;
}

std::unique_ptr<GlContext> GlContext::open_window(int width, int height, const char* title,
                                                  GlApi api) {
  const std::shared_ptr<Glfw> glfw = Glfw::start(api);
  std::unique_ptr<GlContext> context;
  try {
    context =
        std::make_unique<WindowContext>(glfw, width, height, title, api == GlApi::egl, nullptr);
  } catch (const std::runtime_error& native_failure) {
    if (api != GlApi::automatic || !has_gl_api_choice()) throw;
    try {
      context = std::make_unique<WindowContext>(glfw, width, height, title, true, nullptr);
    } catch (const std::runtime_error& egl_failure) {
      throw std::runtime_error(
          fmt::format("{}; through EGL, {}", native_failure.what(), egl_failure.what()));
    }
  }
  context->make_current();
  adopt_current_context(glfwGetProcAddress);
  return context;
}

std::unique_ptr<GlContext> GlContext::open_hidden(GlApi api, std::string* why_not) {
  try {
    try {
      // On a Mac, a process with a menu bar gets an icon in the Dock and takes the focus.
      glfwInitHint(GLFW_COCOA_MENUBAR, GLFW_FALSE);
      return open_window(1, 1, "", api);
    } catch (const std::runtime_error&) {
      if (api != GlApi::egl) throw;
      return open_surfaceless_context();
    }
  } catch (const std::runtime_error& error) {
    if (why_not != nullptr) *why_not = error.what();
    return nullptr;
  }
}

}  // namespace mscope
