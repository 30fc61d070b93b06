#pragma once

#include <complex>
#include <functional>
#include <map>
#include <mutex>

#include "colour/shading.h"
#include "present/gl_context.h"
#include "present/shader/shader_program.h"

namespace mscope {

/// All that a user's shader reads besides the escape data.
struct ShaderScene {
  Colouring colouring;  ///< It must have a shader.
  Fit fit;
  Size picture;
  FloatExp radius;
  double seconds = 0;
  /// The escape data's point x + iy lies at origin + step (x + iy) in the picture. Both have y
  /// downward, and a pixel's middle at halves.
  std::complex<double> origin = 0;
  std::complex<double> step = 1;
};

/// Runs users' shaders for the window, stills and videos alike. GLFW makes contexts only on the
/// main thread, so that thread makes the process's one painter, and any thread may then use it.
class ShaderPainter {
 public:
  /// The context must not be current anywhere.
  explicit ShaderPainter(std::unique_ptr<GlContext> context);
  ShaderPainter(const ShaderPainter&) = delete;
  ShaderPainter& operator=(const ShaderPainter&) = delete;
  ~ShaderPainter();

  /// Throws std::logic_error when the main thread has made none.
  static ShaderPainter& instance();

  /// Throws InputError when the shader does not compile, or its values do not fit.
  void check(const UserShader& shader);

  /// Colours a part of the data, and adds its light to `sums`, which has the data's size. `shading`
  /// gives the limit and the built-in colours. Throws as check() does.
  void add_light(const ShaderScene& scene, const Shading& shading, const EscapeData& data,
                 Rect part, Light* sums);

 private:
  class Tile;

  void with_context(const std::function<void()>& work);
  const ShaderProgram& program_for(const UserShader& shader);

  std::mutex mutex_;
  std::unique_ptr<GlContext> context_;
  std::map<std::string, ShaderProgram> programs_;  ///< By their sources.
  std::unique_ptr<Tile> tile_;
};

/// For a command with no window. If the colouring has a shader, this opens the painter unless it is
/// open, and checks the shader. Throws std::runtime_error, saying what to install, without OpenGL.
void prepare_for_shader(const Colouring& colouring, std::unique_ptr<ShaderPainter>& painter);

}  // namespace mscope
