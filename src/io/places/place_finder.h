#pragma once

#include "io/store/bookmarks.h"

namespace mscope {

constexpr std::string_view gallery_prefix = "gallery:";
constexpr std::string_view formula_prefix = "formula:";
constexpr std::string_view bookmark_prefix = "bookmark:";

/// Finds places by name. The bookmarks are read once, when a name first needs them.
class PlaceFinder {
 public:
  explicit PlaceFinder(std::filesystem::path folder = {}) : folder_(std::move(folder)) {}

  /// A built-in place, a bookmark, or else a file that is relative to the folder. A name that is
  /// both of the first two needs a prefix. Last come the first views of the library's formulas.
  /// Throws InputError, starting with `what`.
  LoadedLocation find(const std::string& name, std::string_view what);

 private:
  std::filesystem::path folder_;
  std::optional<LoadedBookmarks> bookmarks_;
};

}  // namespace mscope
