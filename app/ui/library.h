#pragma once

#include "app/ui/model/notices.h"
#include "app/ui/model/task.h"
#include "app/ui/pane.h"
#include "io/bookmarks.h"

namespace mscope {

/// The user's bookmarks and the built-in gallery, with their thumbnails.
class Library {
 public:
  static constexpr Size thumbnail_size{224, 126};

  struct Entry {
    Bookmark bookmark;
    std::unique_ptr<Texture> thumbnail;  ///< May be null.
  };

  explicit Library(Notices& notices);

  /// Reads the bookmarks again, since another window may have added some.
  void reload();
  const std::vector<Entry>& bookmarks() const { return bookmarks_; }

  /// Each is on the disk when it returns. Throws std::runtime_error.
  void add(const Location& location, const Pane& pane);
  void rename(size_t index, const std::string& name);
  void remove(size_t index);

  /// Null until it is drawn. Asking starts that, one picture at a time, on the native engine.
  const Texture* gallery_thumbnail(size_t index);

  Task task;

 private:
  void keep(Bookmark bookmark);

  Notices& notices_;
  std::vector<Entry> bookmarks_;
  std::vector<std::unique_ptr<Texture>> gallery_;
  std::vector<bool> gallery_tried_;
};

}  // namespace mscope
