#include "base/folder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "base/text.h"

namespace mscope {

namespace fs = std::filesystem;

bool has_ending(std::string_view name, const std::vector<std::string>& endings) {
  const std::string lower = lower_case(name);
  return std::ranges::any_of(endings,
                             [&](const std::string& ending) { return lower.ends_with(ending); });
}

std::vector<FolderEntry> list_folder(const fs::path& folder,
                                     const std::vector<std::string>& endings) {
  std::vector<FolderEntry> entries;
  try {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      std::string name = entry.path().filename().string();
      std::error_code broken_link;
      const bool is_folder = entry.is_directory(broken_link);
      if (!name.starts_with('.') && (is_folder || has_ending(name, endings))) {
        entries.push_back({std::move(name), is_folder});
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("cannot list {}: {}", folder.string(), error.code().message()));
  }
  std::ranges::sort(entries, {}, [](const FolderEntry& entry) {
    return std::pair(!entry.is_folder, lower_case(entry.name));
  });
  return entries;
}

static fs::path home_folder() {
  for (const char* variable : {"HOME", "USERPROFILE"}) {
    if (const char* value = std::getenv(variable)) return value;
  }
  return "/";
}

fs::path typed_path(const fs::path& folder, std::string_view typed) {
  typed = trimmed(typed);
  if (typed == "~") return home_folder();
  const fs::path path = (typed.starts_with("~/") ? home_folder() / typed.substr(2) : folder / typed)
                            .lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

fs::path with_ending(fs::path path, const std::vector<std::string>& endings) {
  if (has_ending(path.filename().string(), endings)) return path;
  // "dive-1.5e30" has no ending, but "dive.jpg" asks for a format.
  const std::string ending = extension_of(path);
  if (ending.size() > 1 && ending.size() <= 5 && ending[1] >= 'a' && ending[1] <= 'z') {
    throw InputError(
        fmt::format("This cannot be saved as {}. Use {}.", ending, fmt::join(endings, " or ")));
  }
  return path += endings.front();
}

}  // namespace mscope
