#pragma once

#include "export/film/path/timeline.h"

namespace mscope {

/// The strip that shows a film's stops and holds along its time, under a ruler.
class FilmTrack {
 public:
  /// What the user is doing to it.
  struct Gesture {
    enum class Kind { none, scrub, choose_stop, move_stop, move_hold };
    Kind kind = Kind::none;
    size_t stop = 0;
    double time = 0;
  };

  static float height();

  /// Fills the rest of the line.
  Gesture draw(const Timeline& timeline, size_t chosen, double playhead);

 private:
  float x_of(double time) const;
  double time_under_pointer() const;
  void draw_ruler(float top, double seconds) const;
  void draw_stop(const Timeline& timeline, size_t index, bool is_chosen, float top,
                 Gesture& gesture);

  float left_ = 0;
  float width_ = 1;
  double span_ = 1;  ///< The seconds that the width stands for. It stays the same during a drag.
  bool in_use_ = false;
  double grabbed_at_ = 0;  ///< From the dragged handle's own time to the pointer's.
};

}  // namespace mscope
