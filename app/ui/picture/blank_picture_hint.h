#pragma once

#include "app/ui/navigation/navigation.h"
#include "app/ui/picture/pane_grid.h"
#include "app/ui/widgets/widgets.h"
#include "fractal/analysis/picture_content.h"

namespace mscope {

/// Explains a picture that shows nothing, and offers the way back to the last one with detail.
class BlankPictureHint {
 public:
  BlankPictureHint(Navigation& navigation, PaneGrid& panes, Notices& notices)
      : navigation_(navigation), panes_(panes), notices_(notices) {}

  /// Call once a frame, after the panes' update.
  void update();
  void draw(ui::CardColumn& cards);

  void back_to_detail() { navigation_.go_to(last_detail_); }
  PictureContent content() const { return content_; }

 private:
  void draw_limit_buttons();

  Navigation& navigation_;
  PaneGrid& panes_;
  Notices& notices_;
  PictureContent content_ = PictureContent::computing;
  /// The share of the picture that a fixed limit leaves black, when a higher one would fill it.
  double starved_share_ = 0;
  std::optional<int64_t> accepted_limit_;  ///< The user wants this one, low as it is.
  View last_detail_;
  /// Since when the view has stood still with its picture not yet computed.
  std::optional<Clock::time_point> waiting_since_;
};

}  // namespace mscope
