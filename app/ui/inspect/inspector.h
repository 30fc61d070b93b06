#pragma once

#include "app/ui/navigation/mouse_gestures.h"
#include "app/ui/widgets/widgets.h"
#include "fractal/analysis/point_orbit.h"

namespace mscope {

/// Says what becomes of the point under the pointer, and draws its orbit over the picture.
class Inspector {
 public:
  struct Reading {
    View view;  ///< With the limit in use.
    Size size;
    Point point;
    Decimal re;
    Decimal im;
    PointOrbit orbit;
  };

  Inspector(const Navigation& navigation, const PaneGrid& panes, const MouseGestures& gestures,
            Preferences& preferences)
      : navigation_(navigation), panes_(panes), gestures_(gestures), preferences_(preferences) {}

  void toggle() { open_ = !close(); }
  /// Returns whether it was open.
  bool close();
  bool is_open() const { return open_; }

  /// Call once a frame, after the panes' update.
  void update();
  /// Draws the orbit, and the axes if they are wanted.
  void draw_overlays() const;
  void draw_card(ui::CardColumn& cards);

  /// Of the last point that was followed.
  const std::optional<Reading>& reading() const { return reading_; }

 private:
  const Navigation& navigation_;
  const PaneGrid& panes_;
  const MouseGestures& gestures_;
  Preferences& preferences_;
  bool open_ = false;
  BackgroundJob job_;
  std::optional<Reading> asked_;  ///< The job's point, with no orbit yet.
  Clock::time_point asked_at_;
  std::optional<Reading> reading_;
};

/// A sentence on the point's fate, such as "It is inside the set, in a cycle of period 3."
std::string describe_fate(const PointOrbit& orbit, const Formula& formula, int64_t limit);

}  // namespace mscope
