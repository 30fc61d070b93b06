#pragma once

#include "io/store/bookmarks.h"

namespace mscope {

/// Finds places by name. The bookmarks are read once, when a name first needs them.
class PlaceFinder {
 public:
  explicit PlaceFinder(std::filesystem::path folder = {}) : folder_(std::move(folder)) {}

  /// A built-in place, so that a script draws the same one for everyone; else a bookmark; else a
  /// file that is relative to the folder. Throws InputError, starting with `what`.
  LoadedLocation find(const std::string& name, std::string_view what);

 private:
  std::filesystem::path folder_;
  std::optional<LoadedBookmarks> bookmarks_;
};

}  // namespace mscope
