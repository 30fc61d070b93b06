// Preloaded, this makes GL give $SIMULATED_GL_VERSION as its version, and report a reset of the GPU
// once the file $SIMULATED_ROOT/reset exists.

#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <string>
#include <string_view>

namespace {

void* real_function(const char* name) {
  return reinterpret_cast<void* (*)(const char*)>(dlsym(RTLD_NEXT, "glfwGetProcAddress"))(name);
}

const GLubyte* get_string(GLenum name) {
  const char* version = std::getenv("SIMULATED_GL_VERSION");
  if (name == GL_VERSION && version != nullptr) return reinterpret_cast<const GLubyte*>(version);
  return reinterpret_cast<PFNGLGETSTRINGPROC>(real_function("glGetString"))(name);
}

/// Like a real driver, it tells only a context that asked to be told. It then removes the file,
/// unless reset-for-ever exists too.
GLenum reset_status() {
  const char* root = std::getenv("SIMULATED_ROOT");
  const std::string file = std::string(root != nullptr ? root : "") + "/reset";
  if (access(file.c_str(), F_OK) != 0) return GL_NO_ERROR;
  GLint strategy = 0;
  reinterpret_cast<PFNGLGETINTEGERVPROC>(real_function("glGetIntegerv"))(
      GL_RESET_NOTIFICATION_STRATEGY, &strategy);
  if (strategy != GL_LOSE_CONTEXT_ON_RESET) return GL_NO_ERROR;
  if (access((file + "-for-ever").c_str(), F_OK) != 0) unlink(file.c_str());
  return GL_UNKNOWN_CONTEXT_RESET;
}

}  // namespace

extern "C" void* glfwGetProcAddress(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "glGetString") return reinterpret_cast<void*>(get_string);
  if (wanted == "glGetGraphicsResetStatusARB") return reinterpret_cast<void*>(reset_status);
  return real_function(name);
}
