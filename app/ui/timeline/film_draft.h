#pragma once

#include <deque>

#include "export/film/path/timeline.h"

namespace mscope {

/// The film that the window edits, with its undo history. All changes between two calls of commit()
/// make one undo step.
class FilmDraft {
 public:
  /// Dragging leaves at least this long between two stops, and moves by multiples of it.
  static constexpr double time_step = 0.1;

  /// It starts with the whole set as its only stop.
  Film film{.stops = {{}}};

  /// The film to make. While it has only one stop, that leads to the window's location.
  Film ending_at(const Location& present) const;
  /// Makes the window's location the second stop, if there is none.
  void complete(const Location& present) { film = ending_at(present); }
  /// Forgets the history.
  void restore(Film stored);

  /// These return the index of the stop to choose next.
  size_t add_stop(size_t after, const Location& location);
  size_t remove_stop(size_t index);
  /// Adds the first stop again at the end.
  size_t close_loop(const Timeline& timeline);

  void replace_stop(size_t index, const Location& location);
  /// Changes when the film arrives at a stop. The other stops keep their times.
  void move_stop(const Timeline& timeline, size_t index, double arrival);
  /// Changes when it leaves. The later stops move along.
  void move_hold(const Timeline& timeline, size_t index, double departure);
  bool has_shader() const;

  void commit();
  bool can_undo() const { return !past_.empty() || film != committed_; }
  bool can_redo() const { return !future_.empty() && film == committed_; }
  void undo() { step(past_, future_); }
  void redo() { step(future_, past_); }

 private:
  void step(std::deque<Film>& from, std::deque<Film>& to);
  /// Gives each way the time that it has now, so that a change to one leaves the others alone.
  void fix_times(const Timeline& timeline);

  Film committed_ = film;
  std::deque<Film> past_;
  std::deque<Film> future_;
};

/// When the film arrives at a stop.
double arrival_at(const Timeline& timeline, size_t index);

}  // namespace mscope
