#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace mscope {

/// Hands the contents of one of the program's own files to `read`, if the file exists. When it
/// cannot be read or makes `read` throw, the result is a sentence that says so. The file stays,
/// since the fault may pass, or a newer release may have written it.
std::optional<std::string> read_stored(const std::filesystem::path& path,
                                       const std::function<void(nlohmann::json&)>& read);

/// Makes the folder and writes atomically. Throws std::runtime_error.
void write_stored(const std::filesystem::path& path, const nlohmann::json& contents, bool durable);

/// Makes in the file only the changes that lead from `before` to `after`, so that those of another
/// window stay. A list of strings counts as a set. `read` brings the file's contents up to date, or
/// throws as for read_stored(), and then this throws std::runtime_error and writes nothing.
void update_stored(const std::filesystem::path& path, const nlohmann::json& before,
                   const nlohmann::json& after, const std::function<void(nlohmann::json&)>& read);

}  // namespace mscope
