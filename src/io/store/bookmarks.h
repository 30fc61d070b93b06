#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "io/location.h"
#include "io/pictures/png_file.h"

namespace mscope {

/// Each bookmark has its own file, so that damage or a second window cannot destroy the others.
struct Bookmark {
  std::string name;
  Location location;
  Image thumbnail;             ///< May be empty.
  std::filesystem::path file;  ///< Empty until it is saved.
};

struct LoadedBookmarks {
  std::vector<Bookmark> bookmarks;    ///< The oldest first.
  std::vector<std::string> problems;  ///< Names each file that cannot be read.
};

std::filesystem::path bookmarks_folder();
/// Each of the user's palettes is kept here, as the colours of a bookmark with no name.
std::filesystem::path palettes_folder();

LoadedBookmarks load_bookmarks(const std::filesystem::path& folder);

/// Returns once the bookmark is on the disk. Throws std::runtime_error.
void save_bookmark(const std::filesystem::path& folder, Bookmark& bookmark);

/// Moves its file into the folder "deleted" beside it. The result moves it back. Both throw
/// std::runtime_error.
std::function<void()> delete_bookmark(const Bookmark& bookmark);

}  // namespace mscope
