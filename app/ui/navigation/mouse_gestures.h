#pragma once

#include "app/ui/navigation/navigation.h"
#include "app/ui/picture/pane_grid.h"
#include "app/ui/window/input.h"

namespace mscope {

/// Turns the mouse's gestures over the picture into movement.
class MouseGestures {
 public:
  MouseGestures(Navigation& navigation, const PaneGrid& panes, const Preferences& preferences)
      : navigation_(navigation), panes_(panes), preferences_(preferences) {}

  /// `over_panel` is true while the pointer belongs to a panel. A click is first offered to
  /// `take_click`, which returns whether it has used it.
  void update(const InputFrame& input, bool over_panel, double seconds,
              const std::function<bool(Point)>& take_click);

  /// Where in its pane the pointer is, when it is over the picture.
  std::optional<Point> pointer() const { return pointer_; }
  /// The pointer, or else the pane's middle.
  Point focus() const { return pointer_.value_or(middle_of(panes_.pane_size())); }

  /// Whether the mouse is moving the picture. A drag that has paused does not count.
  bool dragging() const;

  /// Whether it has dragged or scrolled the picture in this frame.
  bool has_moved_picture() const { return has_moved_picture_; }

  void draw_zoom_box() const;

 private:
  enum class Drag { none, pan, rotate, box };

  void press(const InputEvent& event);
  void drag(Point to);
  void release(const std::function<bool(Point)>& take_click);
  void click(Point point);
  void scroll(const InputEvent& event);

  Navigation& navigation_;
  const PaneGrid& panes_;
  const Preferences& preferences_;
  std::optional<Point> pointer_;
  Drag drag_ = Drag::none;
  bool moved_too_far_for_click_ = false;
  Point start_;
  Point last_;
  Point pane_corner_;
  bool flying_ = false;
  bool has_moved_picture_ = false;
  Clock::time_point last_moved_;
  Clock::time_point last_click_;
  Point last_click_at_;
};

}  // namespace mscope
