#pragma once

#include <vector>

#include "export/film/flight.h"
#include "io/places/film.h"

namespace mscope {

/// Where a film is at each of its frames.
class Timeline {
 public:
  /// The way from one stop to the next.
  struct Leg {
    Flight flight;
    double start = 0;  ///< In seconds from the film's start.
    double seconds = 0;
    double first_rotation = 0;  ///< In degrees.
    double last_rotation = 0;
    Easing easing = Easing::gentle;

    bool turns() const { return first_rotation != last_rotation; }
  };

  struct Moment {
    int leg = 0;
    double distance = 0;  ///< Along the leg's flight.
    double rotation = 0;
    float palette_offset = 0;
  };

  /// Throws InputError for a film that cannot be made.
  Timeline(const Film& film, Size size);

  int frames() const { return frames_; }
  double seconds() const { return seconds_; }
  /// The length of all the flights, in doublings.
  double distance() const;
  const std::vector<Leg>& legs() const { return legs_; }

  /// The first frame is exactly at the first stop, and the last at the last.
  Moment at(int frame) const;
  View view_at(const Moment& moment) const;

 private:
  void share_out_time(const Film& film);

  std::vector<Leg> legs_;
  double seconds_ = 0;
  int frames_ = 1;
  double cycle_;
  double last_offset_;
};

}  // namespace mscope
