#pragma once

#include <optional>

#include "fractal/view.h"

namespace mscope {

/// The view that is `t` of the way from one view to another, from 0 to 1, in orders of magnitude.
/// The deeper view's centre drifts to the middle without ever leaving the picture.
View between(const View& from, const View& to, double t);

/// The view with its picture turned anticlockwise about the middle.
View turned(View view, double degrees);

/// A view of a whole set suits a wide picture. This shows all of it in a narrow one too.
View widened_for(View whole, Size size);

/// The view that shows what lies in a box of the picture.
View boxed(const View& view, Size size, Point corner, Point opposite);

/// Movement that has been asked for and not yet made. Each frame makes a share of what is left, and
/// the shares add up to exactly the amount asked for.
class Motion {
 public:
  void zoom(double octaves, Point anchor);
  void pan(double dx, double dy);
  void turn(double degrees) { degrees_ += degrees; }
  void fly(const View& from, const View& to);
  void stop() { *this = {}; }

  bool active() const;
  bool flying() const { return flight_.has_value(); }

  View advance(View view, Size size, double seconds);

 private:
  struct Flight {
    View from;
    View to;
    double seconds = 0;
    double elapsed = 0;
  };

  double octaves_ = 0;
  Point anchor_;
  Point pixels_;
  double degrees_ = 0;
  std::optional<Flight> flight_;
};

}  // namespace mscope
