#include "io/places/place_finder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "io/places/gallery.h"

namespace mscope {

LoadedLocation PlaceFinder::find(const std::string& name, std::string_view what) {
  if (const NamedLocation* place = find_location(name)) return {place->location, true};
  if (!bookmarks_) bookmarks_ = load_bookmarks(bookmarks_folder());
  std::vector<std::string> names = names_of(gallery(), &NamedLocation::name);
  for (const Bookmark& bookmark : std::views::reverse(bookmarks_->bookmarks)) {
    if (lower_case(bookmark.name) == lower_case(name))
      return {bookmark.location, true, bookmarks_->problems};
    names.push_back(in_quotes(bookmark.name));
  }
  if (std::error_code ignored; std::filesystem::exists(folder_ / name, ignored))
    return load_location(folder_ / name);
  throw InputError(
      fmt::format("{} {} is not a built-in place, a bookmark or a file. The places are {}.{} {}",
                  what, in_quotes(name), fmt::join(names, ", "), suggestion(name, names),
                  fmt::join(bookmarks_->problems, " ")));
}

}  // namespace mscope
