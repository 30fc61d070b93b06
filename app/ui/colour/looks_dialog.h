#pragma once

#include "app/ui/navigation/navigation.h"
#include "app/ui/picture/pane_grid.h"
#include "app/ui/picture/thumbnail_set.h"
#include "app/ui/widgets/notices.h"
#include "io/store/bookmarks.h"

namespace mscope {

/// The user's looks and the built-in ones, as thumbnails of the current view.
class LooksDialog {
 public:
  LooksDialog(Navigation& navigation, const PaneGrid& panes, Notices& notices)
      : navigation_(navigation), panes_(panes), notices_(notices) {}

  /// As a page of the side panel.
  bool draw();
  /// Call while the dialog is closed.
  void stop();

 private:
  void reload();
  void draw_saving();
  void draw_own_looks();
  void draw_look(const std::string& name, const Colouring& colouring, size_t thumbnail,
                 float spare);

  Navigation& navigation_;
  const PaneGrid& panes_;
  Notices& notices_;
  std::optional<std::vector<Bookmark>> own_;  ///< Read each time that the dialog opens.
  ThumbnailSet thumbnails_;
  std::string new_name_;
  std::string refusal_;
};

}  // namespace mscope
