#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mscope {

/// Hands the contents of one of the program's own files to `read`, if the file exists. When it is
/// damaged, is of another format version or makes `read` throw, it is renamed so that nothing
/// overwrites it, and the result is a sentence that says so.
std::optional<std::string> read_stored(const std::filesystem::path& path, int format,
                                       const std::function<void(const nlohmann::json&)>& read);

/// Adds the format version, makes the folder and writes atomically. Throws std::runtime_error.
void write_stored(const std::filesystem::path& path, int format, nlohmann::json contents,
                  bool durable);

/// The files of a folder that keeps one for each item, the oldest first.
std::vector<std::filesystem::path> stored_files(const std::filesystem::path& folder,
                                                std::span<const std::string_view> endings);
std::filesystem::path unused_stored_file(const std::filesystem::path& folder,
                                         std::string_view ending);

}  // namespace mscope
