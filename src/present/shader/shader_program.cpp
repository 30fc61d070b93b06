#include "present/shader/shader_program.h"

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <sstream>

#include "base/error.h"
#include "embedded/user_colour_frag.h"
#include "embedded/user_colour_vert.h"

namespace mscope {

namespace {

/// For each ShaderUniform::Kind, the types of one to four components.
constexpr std::array<std::array<GLenum, 4>, 4> uniform_types{
    {{GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4},
     {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4},
     {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4},
     {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}}};

std::string driver_log(PFNGLGETSHADERINFOLOGPROC get, GLuint object) {
  std::string log(8192, '\0');
  GLsizei length = 0;
  get(object, static_cast<GLsizei>(log.size()), &length, log.data());
  log.resize(length);
  return log.empty() ? "the driver gave no reason" : log;
}

/// Returns the compiler's errors, or nothing.
std::string attach_stage(GLuint program, GLenum stage, const std::string& text) {
  const GLuint shader = glCreateShader(stage);
  const char* start = text.c_str();
  glShaderSource(shader, 1, &start, nullptr);
  glCompileShader(shader);
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::string errors = compiled == GL_TRUE ? "" : driver_log(glGetShaderInfoLog, shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
  return errors;
}

template <class T, class Setter>
void set_uniform(const std::array<Setter, 4>& by_size, GLint location,
                 const std::vector<double>& values) {
  std::array<T, 4> converted{};
  std::ranges::transform(values, converted.begin(), [](double value) {
    return static_cast<T>(
        std::clamp<double>(value, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()));
  });
  by_size.at(values.size() - 1)(location, 1, converted.data());
}

}  // namespace

std::string errors_by_line(const std::string& log, const std::string& name, int lines_before) {
  // The forms of Mesa, of NVIDIA, and of AMD, Apple and Intel.
  constexpr std::array forms{"%*9d:%9d(%*9d): %n", "%*9d(%9d) : %n", "ERROR: %*9d:%9d: %n",
                             "WARNING: %*9d:%9d: %n"};
  constexpr int most_messages = 6;
  std::string errors;
  std::istringstream lines(log);
  int messages = 0;
  for (std::string line; messages < most_messages && std::getline(lines, line);) {
    int number = 0;
    int start = 0;
    for (const char* form : forms) {
      if (start == 0 && std::sscanf(line.c_str(), form, &number, &start) != 1) start = 0;
    }
    const std::string message = line.substr(start);
    // Mesa follows a wrong call with an indented line for each overload.
    if (line.empty() || line.starts_with("WARNING") || message.starts_with("warning") ||
        message.starts_with("error:  "))
      continue;
    const bool is_users = start > 0 && number > lines_before;
    errors += fmt::format("{}{}{}: {}", messages++ > 0 ? "\n" : "", name,
                          is_users ? fmt::format(", line {}", number - lines_before) : "", message);
  }
  return errors.empty() ? name + " does not compile" : errors;
}

ShaderProgram::Handle::Handle() : name(glCreateProgram()) {}

ShaderProgram::Handle::~Handle() { glDeleteProgram(name); }

ShaderProgram::ShaderProgram(const UserShader& shader) {
  if (!shader.mentions("colour")) throw InputError(shader.name + " must define vec3 colour()");
  const std::string prelude(embedded::user_colour_frag());
  std::string log =
      attach_stage(program_.name, GL_VERTEX_SHADER, std::string(embedded::user_colour_vert()));
  log += attach_stage(program_.name, GL_FRAGMENT_SHADER, prelude + shader.source + "\n");
  if (log.empty()) {
    glLinkProgram(program_.name);
    GLint linked = GL_FALSE;
    glGetProgramiv(program_.name, GL_LINK_STATUS, &linked);
    if (linked != GL_TRUE) log = driver_log(glGetProgramInfoLog, program_.name);
  }
  // Drivers disagree on what #line means, so the prelude's lines are subtracted instead.
  const auto lines_before = static_cast<int>(std::ranges::count(prelude, '\n'));
  if (!log.empty()) throw InputError(errors_by_line(log, shader.name, lines_before));
  list_uniforms();
}

void ShaderProgram::list_uniforms() {
  const auto add = [&](const std::string& name, size_t kind, size_t components) {
    std::array<float, 4> initial{};
    glGetUniformfv(program_.name, location(name), initial.data());
    // Fraktaler 3 starts this one at 1, and its example shaders divide by it.
    if (name == "gamma" && initial[0] == 0) initial[0] = 1;
    uniforms_.push_back({name,
                         static_cast<ShaderUniform::Kind>(kind),
                         {initial.begin(), initial.begin() + components}});
  };
  GLint count = 0;
  glGetProgramiv(program_.name, GL_ACTIVE_UNIFORMS, &count);
  for (GLint index = 0; index < count; ++index) {
    std::array<char, 1100> text{};
    GLint items = 0;
    GLenum type = 0;
    glGetActiveUniform(program_.name, index, text.size(), nullptr, &items, &type, text.data());
    const std::string name = text.data();
    if (name.starts_with("ms_") || location(name) < 0) continue;
    for (size_t kind = 0; kind < uniform_types.size(); ++kind) {
      const auto& types = uniform_types[kind];
      const size_t components = std::ranges::find(types, type) - types.begin() + 1;
      for (int item = 0; item < items && components <= types.size(); ++item) {
        add(item == 0 ? name : fmt::format("{}[{}]", name.substr(0, name.rfind('[')), item), kind,
            components);
      }
    }
  }
  std::ranges::sort(uniforms_, {}, &ShaderUniform::name);
}

int ShaderProgram::location(const std::string& name) const {
  return glGetUniformLocation(program_.name, name.c_str());
}

void ShaderProgram::check_values(const UserShader& shader) const {
  for (const ShaderUniform& uniform : uniforms_) {
    const auto given = shader.values.find(uniform.name);
    if (given == shader.values.end() || given->second.size() == uniform.initial.size()) continue;
    throw InputError(fmt::format("{}: the uniform {} takes {} number{}, not {}", shader.name,
                                 uniform.name, uniform.initial.size(),
                                 uniform.initial.size() > 1 ? "s" : "", given->second.size()));
  }
}

void ShaderProgram::use(const UserShader& shader) const {
  check_values(shader);
  glUseProgram(program_.name);
  for (const auto& [name, kind, initial] : uniforms_) {
    const std::vector<double>& values =
        shader.values.contains(name) ? shader.values.at(name) : initial;
    if (kind == ShaderUniform::Kind::integer) {
      set_uniform<GLint>(std::array{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv},
                         location(name), values);
    } else if (kind == ShaderUniform::Kind::unsigned_integer) {
      set_uniform<GLuint>(std::array{glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv},
                          location(name), values);
    } else {
      set_uniform<GLfloat>(std::array{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv},
                           location(name), values);
    }
  }
}

}  // namespace mscope
