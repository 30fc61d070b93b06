#pragma once

#include "app/ui/navigation/navigation.h"
#include "app/ui/picture/pane_grid.h"
#include "app/ui/widgets/widgets.h"
#include "fractal/analysis/newton.h"

namespace mscope {

/// Looks in the background for the minibrot nearest to a point, marks it, and offers to fly there.
class MinibrotFinder {
 public:
  MinibrotFinder(Navigation& navigation, const PaneGrid& panes, Notices& notices)
      : navigation_(navigation), panes_(panes), notices_(notices) {}

  /// `point` is in the pane's pixels. Throws InputError in a Julia set.
  void search(Point point);
  /// Flies `share` of the way to the minibrot that was found, in orders of magnitude.
  void fly(double share);
  /// Ends the search and forgets its result. Returns whether there was either.
  bool cancel();

  void draw_markers(bool pointer_over_picture) const;
  void draw_card(ui::CardColumn& cards);

  BackgroundJob job;
  bool awaiting_click = false;
  std::optional<Minibrot> found;

 private:
  /// Where the minibrot lies in the pane. Absent when there is none, or it lies outside.
  std::optional<Point> position() const;

  Navigation& navigation_;
  const PaneGrid& panes_;
  Notices& notices_;
  View searched_;  ///< What was found is of no use in a view of another fractal.
};

}  // namespace mscope
