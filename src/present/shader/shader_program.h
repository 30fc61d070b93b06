#pragma once

#include <memory>

#include "colour/user_shader.h"

namespace mscope {

/// A scalar or vector uniform that the user's shader declares and uses.
struct ShaderUniform {
  enum class Kind { real, integer, unsigned_integer, flag };

  std::string name;
  Kind kind = Kind::real;
  std::vector<double> initial;
};

/// A user's shader, compiled. Every call, the destructor too, needs a current GL context.
class ShaderProgram {
 public:
  /// Throws InputError, with a line for each of the compiler's errors.
  explicit ShaderProgram(const UserShader& shader);

  /// In the order of their names.
  const std::vector<ShaderUniform>& uniforms() const { return uniforms_; }

  /// Throws InputError when one of the shader's values has too many or too few components.
  void check_values(const UserShader& shader) const;
  /// Makes it the current program, with the shader's values.
  void use(const UserShader& shader) const;

  /// -1 for a uniform that the program does not use.
  int location(const std::string& name) const;

 private:
  struct Handle {
    Handle();
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle();
    unsigned name;
  };

  void list_uniforms();

  Handle program_;
  std::vector<ShaderUniform> uniforms_;
};

/// Rewrites a driver's log so that each message starts with the shader's name and its own line
/// number. `lines_before` of the compiled text are not the user's.
std::string errors_by_line(const std::string& log, const std::string& name, int lines_before);

}  // namespace mscope
