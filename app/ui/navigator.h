#pragma once

#include "app/ui/explorer.h"
#include "app/ui/input.h"

namespace mscope {

/// Turns the mouse's gestures over the picture into movement.
class Navigator {
 public:
  /// `over_panel` tells that the pointer is the panels' this frame.
  void update(Explorer& explorer, const InputFrame& input, bool over_panel, double seconds);

  /// Where in its pane the pointer is, when it is over the picture.
  std::optional<Point> pointer() const { return pointer_; }

  /// Whether the hand is moving the picture now, not merely holding it.
  bool dragging() const;

  /// The corners, in the window, of the box that is being drawn.
  std::optional<std::pair<Point, Point>> box() const;

 private:
  enum class Drag { none, pan, rotate, box };

  void press(Explorer& explorer, const InputEvent& event);
  void drag(Explorer& explorer, Point to);
  void release(Explorer& explorer);
  void click(Explorer& explorer, Point point);
  void scroll(Explorer& explorer, const InputEvent& event) const;

  std::optional<Point> pointer_;
  Drag drag_ = Drag::none;
  bool left_start_ = false;  ///< The pointer has moved too far for a click.
  Point start_;
  Point last_;
  Point pane_corner_;
  bool flying_ = false;
  Clock::time_point last_moved_;
  Clock::time_point last_click_;
  Point last_click_at_;
};

}  // namespace mscope
