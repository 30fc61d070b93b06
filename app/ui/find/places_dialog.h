#pragma once

#include "app/ui/navigation/navigation.h"
#include "app/ui/picture/pane_grid.h"
#include "app/ui/picture/thumbnails.h"
#include "io/store/bookmarks.h"

namespace mscope {

/// The user's bookmarks and the built-in gallery, as thumbnails.
class PlacesDialog {
 public:
  PlacesDialog(Navigation& navigation, const PaneGrid& panes, Notices& notices);

  /// Saves the current location to the disk at once. Throws std::runtime_error.
  void add_bookmark();
  /// Call before showing the dialog, since another window may have changed the bookmarks.
  void reload_bookmarks();

  /// Returns false when the user has closed the dialog or chosen a place.
  bool draw();
  /// A row of a few places, of which a click opens one. Returns whether one did.
  bool draw_strip();

  Thumbnails thumbnails;  ///< Of the gallery.

 private:
  struct Entry {
    Bookmark bookmark;
    std::unique_ptr<Texture> thumbnail;  ///< May be null.
  };

  void rename_bookmark(size_t index, const std::string& name);
  void remove_bookmark(size_t index);
  /// These return the location that was clicked, or null.
  const Location* draw_bookmarks();
  const Location* draw_gallery();

  Navigation& navigation_;
  const PaneGrid& panes_;
  Notices& notices_;
  std::vector<Entry> bookmarks_;
  std::optional<size_t> renaming_;
  std::string new_name_;
};

}  // namespace mscope
