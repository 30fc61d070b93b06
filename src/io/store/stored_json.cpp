#include "io/store/stored_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/files.h"
#include "io/json.h"

namespace mscope {

namespace {

constexpr std::uintmax_t max_bytes = 64 << 20;

std::string unreadable(const std::filesystem::path& path, std::string_view cause) {
  return fmt::format(
      "{} could not be read ({}). It is left as it is, and is neither used nor changed until you "
      "mend or delete it.",
      path.string(), cause);
}

/// Making a folder is the one way to claim a name that works on every system and file server.
class FileLock {
 public:
  explicit FileLock(std::filesystem::path file) : folder_(std::move(file += ".lock")) {
    std::error_code error;
    // A write takes milliseconds, so a lock that outlasts this wait was left by a killed process.
    for (int i = 0; i < 400 && !std::filesystem::create_directory(folder_, error) && !error; ++i)
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() {
    std::error_code ignored;
    std::filesystem::remove(folder_, ignored);
  }

 private:
  std::filesystem::path folder_;
};

void apply_changes(nlohmann::json& stored, const nlohmann::json& before,
                   const nlohmann::json& after) {
  if (before == after) return;
  const auto is_set = [](const nlohmann::json& list) {
    return list.is_array() && std::ranges::all_of(list, &nlohmann::json::is_string);
  };
  if (stored.is_object() && before.is_object() && after.is_object()) {
    for (const auto& [key, value] : before.items()) {
      if (!after.contains(key)) stored.erase(key);
    }
    for (const auto& [key, value] : after.items()) {
      if (!stored.contains(key)) stored[key] = value;
      apply_changes(stored[key], before.value(key, nlohmann::json()), value);
    }
  } else if (is_set(stored) && is_set(before) && is_set(after) && stored != before) {
    const auto has = [](const nlohmann::json& list, const nlohmann::json& item) {
      return std::ranges::count(list, item) > 0;
    };
    nlohmann::json merged = nlohmann::json::array();
    for (const nlohmann::json& item : after) {
      if (!has(before, item)) merged.push_back(item);
    }
    for (const nlohmann::json& item : stored) {
      if (!has(merged, item) && (has(after, item) || !has(before, item))) merged.push_back(item);
    }
    stored = merged;
  } else {
    stored = after;
  }
}

}  // namespace

std::optional<std::string> read_stored(const std::filesystem::path& path,
                                       const std::function<void(nlohmann::json&)>& read) {
  std::error_code error;
  if (!std::filesystem::exists(path, error)) return std::nullopt;
  try {
    auto contents = nlohmann::json::parse(read_file(path, max_bytes));
    read(contents);
    return std::nullopt;
  } catch (const nlohmann::json::parse_error& failure) {
    return unreadable(path, fmt::format("it is damaged at byte {}", failure.byte));
  } catch (const std::exception& failure) {
    return unreadable(path, failure.what());
  }
}

void write_stored(const std::filesystem::path& path, const nlohmann::json& contents, bool durable) {
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  std::string cause =
      fmt::format("cannot make {}: {}", path.parent_path().string(), error.message());
  try {
    if (!error) return write_file_atomically(path, json_text(contents, 1), durable);
  } catch (const std::runtime_error& failure) {
    cause = failure.what();
  }
  throw std::runtime_error(fmt::format(
      "Changes to your settings, bookmarks and palettes will be lost, since Mandelscope {}.",
      cause));
}

void update_stored(const std::filesystem::path& path, const nlohmann::json& before,
                   const nlohmann::json& after, const std::function<void(nlohmann::json&)>& read) {
  std::error_code reported_by_the_write;
  std::filesystem::create_directories(path.parent_path(), reported_by_the_write);
  const FileLock lock(path);
  nlohmann::json merged = after;
  const auto problem = read_stored(path, [&](nlohmann::json& contents) {
    read(contents);
    apply_changes(contents, before, after);
    merged = contents;
  });
  if (problem) throw std::runtime_error(*problem);
  write_stored(path, merged, false);
}

}  // namespace mscope
