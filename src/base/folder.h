#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace mscope {

struct FolderEntry {
  std::string name;
  bool is_folder = false;

  bool operator==(const FolderEntry&) const = default;
};

/// In any case.
bool has_ending(std::string_view name, const std::vector<std::string>& endings);

/// Folders, then files with one of the endings in any case; hidden ones are left out.
/// Throws InputError.
std::vector<FolderEntry> list_folder(const std::filesystem::path& folder,
                                     const std::vector<std::string>& endings);

/// What a typed name means: it may be relative to `folder`, absolute, or start with ~/.
std::filesystem::path typed_path(const std::filesystem::path& folder, std::string_view typed);

/// The path with the first of the endings added, unless it has one of them. Throws InputError when
/// it has some other format's.
std::filesystem::path with_ending(std::filesystem::path path,
                                  const std::vector<std::string>& endings);

}  // namespace mscope
