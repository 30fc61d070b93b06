#pragma once

#include <vector>

#include "export/film/path/leg.h"

namespace mscope {

/// Where a film is at each of its frames.
class Timeline {
 public:
  struct Moment {
    int leg = 0;
    double progress = 0;  ///< As in Leg. It stands at 0 or 1 during a hold.
    double time = 0;      ///< In seconds from the film's start.
  };

  /// Throws InputError for a film that cannot be made.
  Timeline(const Film& film, Size size);

  int frames() const { return frames_; }
  double seconds() const { return seconds_; }
  /// The length of all the flights, in doublings.
  double distance() const;
  const std::vector<Leg>& legs() const { return legs_; }
  const Location& stop(size_t index) const {
    return (index == 0 ? legs_.front().end(0) : legs_.at(index - 1).end(1)).location;
  }
  bool cycles() const { return cycle_ != 0; }
  /// Whether the film ends as it starts. Its last frame is then the one before its first.
  bool loops() const { return loops_; }

  /// The first frame is exactly at the first stop, and unless the film loops, the last is at the
  /// last. A part of a frame is allowed, and so is one beyond the ends.
  Moment at(double frame) const;
  Moment at_time(double time) const;

  /// Those of the nearer side, unless one is given. The colours have no locked fit.
  View view_at(const Moment& moment, std::optional<int> side = {}) const;
  Colouring colouring_at(const Moment& moment, std::optional<int> side = {}) const;

 private:
  void share_out_time(const Film& film);

  std::vector<Leg> legs_;
  double seconds_ = 0;
  int frames_ = 1;
  double cycle_;
  bool loops_ = false;
};

}  // namespace mscope
