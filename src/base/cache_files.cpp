#include "base/cache_files.h"

#include <map>

#include "base/files.h"
#include "base/hash.h"
#include "base/system.h"

namespace mscope {

namespace {

constexpr std::uintmax_t most_folder_bytes = 512 << 20;
constexpr std::uintmax_t most_file_bytes = most_folder_bytes / 2;

void drop_oldest_files(const std::filesystem::path& folder) {
  std::multimap<std::filesystem::file_time_type, std::filesystem::directory_entry, std::greater<>>
      files;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    files.emplace(file.last_write_time(), file);
  }
  std::uintmax_t total = 0;
  for (const auto& [time, file] : files) {
    total += file.file_size();
    if (total > most_folder_bytes) std::filesystem::remove(file);
  }
}

}  // namespace

// A file ends with a checksum of what comes before.
std::optional<std::string> read_cache_file(std::string_view kind, std::string_view key) try {
  const std::filesystem::path path = cache_folder() / kind / stable_hash(key);
  std::string bytes = read_file(path, most_file_bytes);
  const std::string stored = bytes.substr(bytes.size() - 16);
  bytes.resize(bytes.size() - stored.size());
  if (stored != stable_hash(bytes)) return std::nullopt;
  std::error_code read_only;
  std::filesystem::last_write_time(path, std::filesystem::file_time_type::clock::now(), read_only);
  return bytes;
} catch (const std::exception&) {
  return std::nullopt;
}

void write_cache_file(std::string_view kind, std::string_view key, std::string_view bytes) try {
  if (bytes.size() + 16 > most_file_bytes) return;
  const std::filesystem::path folder = cache_folder() / kind;
  std::filesystem::create_directories(folder);
  write_file_atomically(folder / stable_hash(key), std::string(bytes).append(stable_hash(bytes)));
  drop_oldest_files(folder);
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
}

}  // namespace mscope
