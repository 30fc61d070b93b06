#pragma once

#include <deque>

#include "app/ui/model/motion.h"
#include "io/location.h"

namespace mscope {

/// Where the user is, has been and is heading. All changes between two calls of settle() make one
/// step of the history.
class Journey {
 public:
  static constexpr size_t max_steps = 500;

  explicit Journey(const Location& start) : location_(start), settled_(start) {}

  const Location& location() const { return location_; }
  const View& view() const { return location_.view; }
  const Colouring& colouring() const { return location_.colouring; }

  /// Parts of a gesture.
  void adjust(const View& view) { location_.view = view; }
  void adjust(const Colouring& colouring) { location_.colouring = colouring; }
  void advance(Size size, double seconds);
  void settle();
  bool settled() const { return location_ == settled_; }

  /// Steps of their own. A view that cannot be drawn throws InputError, and changes nothing.
  void go_to(const Location& location);
  void go_to(const View& view) { go_to({view, colouring()}); }
  void recolour(const Colouring& colouring);
  void fly_to(const View& view);

  bool can_go_back() const { return !past_.empty() || !settled(); }
  bool can_go_forward() const { return !future_.empty() && settled(); }
  void back() { step(past_, future_); }
  void forward() { step(future_, past_); }

  Motion motion;

 private:
  void step(std::deque<Location>& from, std::deque<Location>& to);

  Location location_;
  Location settled_;
  std::deque<Location> past_;
  std::deque<Location> future_;
};

}  // namespace mscope
