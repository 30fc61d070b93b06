#pragma once

#include "export/film/film_frames.h"
#include "io/places/gallery.h"
#include "tests/io/support.h"

namespace mscope {

constexpr Size frame_size{96, 64};

inline View place(const char* re, const char* im, const char* radius) {
  return {Decimal::parse(re), Decimal::parse(im), Decimal::parse(radius)};
}

inline View julia_set(const char* re, const char* im) {
  View view = place("0", "0", "1.3");
  view.julia = {Decimal::parse(re), Decimal::parse(im)};
  view.iterations = 200;
  return view;
}

inline Film timed_dive(const View& target, double seconds) {
  Film film = Film::dive_to({target});
  film.seconds = seconds;
  return film;
}

inline View view_of_frame(const Timeline& timeline, int frame) {
  return timeline.view_at(timeline.at(frame));
}

}  // namespace mscope
