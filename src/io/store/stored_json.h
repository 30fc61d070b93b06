#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace mscope {

/// Hands the contents of one of the program's own files to `read`, if the file exists. When it is
/// damaged or makes `read` throw, it is renamed so that nothing overwrites it, and the result is a
/// sentence that says so.
std::optional<std::string> read_stored(const std::filesystem::path& path,
                                       const std::function<void(nlohmann::json&)>& read);

/// Makes the folder and writes atomically. Throws std::runtime_error.
void write_stored(const std::filesystem::path& path, const nlohmann::json& contents, bool durable);

}  // namespace mscope
