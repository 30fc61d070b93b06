#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fractal/traces.h"

namespace mscope {

/// The user's own colouring: GLSL that defines `vec3 colour()`. docs/shaders.md says what it may
/// call.
struct UserShader {
  static constexpr size_t max_bytes = 1 << 20;
  static constexpr double largest_value = 3e38;

  std::string name;  ///< For messages.
  std::string source;
  /// The components of the uniforms that do not keep their initial values. An array's items are
  /// called "name[0]" and so on.
  std::map<std::string, std::vector<double>> values;
  /// Where the user edits it. It is never saved, so that no location can name a file to be run.
  std::filesystem::path file;

  /// Whether the source has this whole word outside its comments.
  bool mentions(std::string_view word) const;
  /// The type of a uniform, such as "vec3", or nothing if the source declares none of that name.
  std::string type_of(std::string_view uniform) const;
  /// What the functions that it calls need. `built_in` is what the built-in colouring needs.
  Traces traces(const Traces& built_in) const;

  bool operator==(const UserShader&) const = default;
};

}  // namespace mscope
