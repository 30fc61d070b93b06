#include "app/ui/colour/palette_shelf.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace mscope {

namespace {

const Palette& palette_of(const Bookmark& own) { return own.location.colouring.palette; }

}  // namespace

PaletteShelf::PaletteShelf(Notices& notices) : notices_(notices) { reload(); }

void PaletteShelf::reload() {
  if (!edited_.empty() || cannot_save_) return;
  LoadedBookmarks loaded = load_bookmarks(palettes_folder());
  for (const std::string& problem : loaded.problems) notices_.warn(problem);
  own_ = std::move(loaded.bookmarks);
}

std::vector<const Palette*> PaletteShelf::all() const {
  std::vector<const Palette*> palettes;
  for (const BuiltInPalette& built_in : built_in_palettes()) palettes.push_back(&built_in.palette);
  for (const Bookmark& own : own_) palettes.push_back(&palette_of(own));
  return palettes;
}

bool PaletteShelf::is_own(const Palette& palette) const {
  return std::ranges::count(own_, palette, palette_of) > 0;
}

bool PaletteShelf::is_taken(const std::string& name) const {
  return std::ranges::any_of(
      all(), [&](const Palette* palette) { return lower_case(palette->name) == lower_case(name); });
}

std::string PaletteShelf::checked_name(std::string_view typed, const Palette& renamed) {
  reload();
  std::string name(trimmed(typed));
  if (name.empty()) throw InputError("A palette needs a name.");
  if (is_taken(name) && lower_case(name) != lower_case(renamed.name))
    throw InputError(fmt::format("Another palette is called {}.", in_quotes(name)));
  return name;
}

Palette PaletteShelf::keep_edit(const Palette& before, Palette after) {
  // Another window may have taken the name. If it has changed this palette, the edit is a new one.
  reload();
  const size_t index = std::ranges::find(own_, before, palette_of) - own_.begin();
  if (index == own_.size()) {
    const std::string stem = after.name;
    for (int n = 2; is_taken(after.name); ++n) after.name = fmt::format("{} {}", stem, n);
    own_.emplace_back();
  }
  own_[index].location.colouring.palette = after;
  edited_.insert(index);
  return after;
}

void PaletteShelf::save_edits() {
  for (const size_t index : std::exchange(edited_, {}))
    cannot_save_ |=
        !notices_.attempt("palettes", [&] { save_bookmark(palettes_folder(), own_[index]); });
}

void PaletteShelf::remove(const Palette& palette) {
  save_edits();
  const auto found = std::ranges::find(own_, palette, palette_of);
  if (found == own_.end()) return;
  notices_.tell_deleted(palette.name, [this, restore = delete_bookmark(*found)] {
    restore();
    reload();
  });
  own_.erase(found);
}

}  // namespace mscope
