#pragma once

#include "app/ui/navigation/navigation.h"
#include "app/ui/picture/pane_grid.h"
#include "app/ui/picture/thumbnail_set.h"
#include "app/ui/widgets/notices.h"
#include "explore/variations.h"

namespace mscope {

/// Eight thumbnails around the present picture, each of which changes it at random.
class VariationsDialog {
 public:
  VariationsDialog(Navigation& navigation, const PaneGrid& panes, Notices& notices)
      : navigation_(navigation), panes_(panes), notices_(notices) {}

  /// Returns false when the user has closed the dialog.
  bool draw();
  /// Call while the dialog is closed.
  void stop() { thumbnails_.stop(); }

 private:
  /// All that decides what is on offer, so that Undo brings the same offers back.
  struct Request {
    Location location;
    Trait trait = Trait::colours;
    Boldness boldness = Boldness::a_lot;
    uint64_t round = 0;

    bool operator==(const Request&) const = default;
  };

  void draw_controls();
  void offer();
  void draw_grid();

  Navigation& navigation_;
  const PaneGrid& panes_;
  Notices& notices_;
  Request wanted_;
  std::optional<Request> offered_;
  std::vector<Variation> variations_;
  ThumbnailSet thumbnails_;  ///< The present picture, and then the variations.
};

}  // namespace mscope
