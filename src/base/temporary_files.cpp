#include "base/temporary_files.h"

#include <fmt/format.h>
#include <uv.h>

#include <array>
#include <charconv>
#include <fstream>
#include <mutex>
#include <random>
#include <set>

#include "base/hash.h"
#include "base/system.h"

namespace mscope {

namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporary_prefix = ".mandelscope-";

/// Hosts may share a folder, and there is no way to check whether another host's process is alive.
/// So a file from another host counts as abandoned only when it has not been written for this long.
constexpr std::chrono::days foreign_file_lifetime(7);

const std::string& host_prefix() {
  static const std::string prefix = [] {
    std::array<char, UV_MAXHOSTNAMESIZE> name{};
    size_t size = name.size();
    uv_os_gethostname(name.data(), &size);
    return fmt::format("{}{:.8}-", temporary_prefix, stable_hash(name.data()));
  }();
  return prefix;
}

std::string process_prefix() { return fmt::format("{}{}-", host_prefix(), uv_os_getpid()); }

fs::path folder_lists() { return cache_folder() / "temporary-folders"; }

bool is_abandoned(const fs::path& file, bool own_too) {
  const std::string name = file.filename().string();
  if (!name.starts_with(temporary_prefix)) return false;
  if (name.starts_with(process_prefix())) return own_too;
  if (!name.starts_with(host_prefix())) {
    std::error_code error;
    const fs::file_time_type written = fs::last_write_time(file, error);
    return !error && written < fs::file_time_type::clock::now() - foreign_file_lifetime;
  }
  int owner = 0;
  std::from_chars(&name[host_prefix().size()], name.data() + name.size(), owner);
  return uv_kill(owner, 0) == UV_ESRCH;
}

std::vector<fs::path> abandoned_files(const fs::path& folder, bool own_too) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator file(folder, error); !error && file != fs::directory_iterator();
       file.increment(error)) {
    if (is_abandoned(file->path(), own_too)) files.push_back(file->path());
  }
  return files;
}

void clean_folder(const fs::path& folder, bool own_too) {
  std::error_code ignored;
  for (const fs::path& file : abandoned_files(folder, own_too)) fs::remove(file, ignored);
}

void clean_listed_folders(bool own_too) {
  for (const fs::path& list : abandoned_files(folder_lists(), own_too)) {
    std::ifstream file(list, std::ios::binary);
    for (std::string folder; std::getline(file, folder, '\0');) clean_folder(folder, own_too);
    file.close();
    std::error_code ignored;
    fs::remove(list, ignored);
  }
}

}  // namespace

fs::path new_temporary_name(const fs::path& folder) {
  static std::mutex mutex;
  static std::set<fs::path> used;
  std::error_code ignored;
  const fs::path absolute = fs::absolute(folder / ".", ignored);
  if (const std::scoped_lock lock(mutex); used.insert(absolute).second) {
    clean_folder(absolute, false);
    fs::create_directories(folder_lists(), ignored);
    std::ofstream(folder_lists() / process_prefix(), std::ios::binary | std::ios::app)
        << absolute.string() << '\0';
  }
  return folder / fmt::format("{}{:08x}", process_prefix(), std::random_device()());
}

void remove_abandoned_temporary_files() { clean_listed_folders(false); }

void remove_own_temporary_files() { clean_listed_folders(true); }

}  // namespace mscope
