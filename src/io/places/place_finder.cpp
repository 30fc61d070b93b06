#include "io/places/place_finder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "io/places/formula_library.h"
#include "io/places/gallery.h"

namespace mscope {

LoadedLocation PlaceFinder::find(const std::string& name, std::string_view what) {
  const auto without = [&](std::string_view prefix) {
    return lower_case(name.substr(name.starts_with(prefix) ? prefix.size() : 0));
  };
  const LibraryFormula* formula = find_library_formula(without(formula_prefix));
  if (formula != nullptr && name.starts_with(formula_prefix)) return {formula->location(), true};
  const NamedLocation* built_in = find_location(without(gallery_prefix));
  if (built_in != nullptr && name.starts_with(gallery_prefix)) return {built_in->location, true};
  if (!bookmarks_) bookmarks_ = load_bookmarks(bookmarks_folder());
  for (const Bookmark& bookmark : std::views::reverse(bookmarks_->bookmarks)) {
    if (lower_case(bookmark.name) != without(bookmark_prefix)) continue;
    if (built_in == nullptr) return {bookmark.location, true, bookmarks_->problems};
    throw InputError(
        fmt::format("{0} {1} is both a built-in place and a bookmark; write {2}{1} or {3}{1}", what,
                    name, gallery_prefix, bookmark_prefix));
  }
  if (built_in != nullptr) return {built_in->location, true};
  if (std::error_code ignored; std::filesystem::exists(folder_ / name, ignored))
    return load_location(folder_ / name);
  if (formula != nullptr) return {formula->location(), true};
  std::vector<std::string> names = names_of(gallery(), &NamedLocation::name);
  for (const Bookmark& bookmark : std::views::reverse(bookmarks_->bookmarks))
    names.push_back(in_quotes(bookmark.name));
  throw InputError(
      fmt::format("{} {} is not a built-in place, a bookmark or a file. The places are {}.{} {}",
                  what, in_quotes(name), fmt::join(names, ", "), suggestion(name, names),
                  fmt::join(bookmarks_->problems, " ")));
}

}  // namespace mscope
