#pragma once

#include <filesystem>
#include <optional>

#include "colour/user_shader.h"
#include "io/fields.h"
#include "io/toml_writer.h"

namespace mscope {

/// A .glsl file. Throws InputError.
UserShader load_shader(const std::filesystem::path& path);

/// A number, true or false. Throws InputError, starting with `what`.
double parse_uniform_value(std::string_view text, std::string_view what);

/// The table `shader` below `table`, in our format.
std::optional<UserShader> read_own_shader(const Fields& fields, const std::string& table);
void write_own_shader(const UserShader& shader, TomlWriter& file, const std::string& table);

/// The table `colour` of Fraktaler 3's format.
std::optional<UserShader> read_fraktaler_shader(const Fields& fields);
void write_fraktaler_shader(const UserShader& shader, TomlWriter& file);

}  // namespace mscope
