#pragma once

#include <set>

#include "app/ui/widgets/notices.h"
#include "io/store/bookmarks.h"

namespace mscope {

/// The palettes to choose from: the built-in ones, and then the user's own, which are kept on disk.
class PaletteShelf {
 public:
  explicit PaletteShelf(Notices& notices);

  /// Valid until the next change.
  std::vector<const Palette*> all() const;
  bool is_own(const Palette& palette) const;

  /// Replaces `before` if that is one of the user's palettes, and otherwise adds a new one. Returns
  /// `after` with the name that it is kept under.
  Palette keep_edit(const Palette& before, Palette after);
  /// Writes the palettes that have been edited since the last call.
  void save_edits();
  /// Offers to undo the removal. Throws std::runtime_error.
  void remove(const Palette& palette);

  /// Throws InputError for an empty name, or one that a palette other than `renamed` has.
  std::string checked_name(std::string_view name, const Palette& renamed);

 private:
  /// Takes in other windows' changes, unless that would drop an edit that is not on the disk.
  void reload();
  bool is_taken(const std::string& name) const;

  Notices& notices_;
  std::vector<Bookmark> own_;
  std::set<size_t> edited_;
  bool cannot_save_ = false;
};

}  // namespace mscope
