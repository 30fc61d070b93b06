#pragma once

#include <optional>
#include <vector>

#include "fractal/view.h"

namespace mscope {

inline Point middle_of(Size size) { return {size.width / 2.0, size.height / 2.0}; }

inline bool contains(Size size, Point point) {
  return point.x >= 0 && point.y >= 0 && point.x <= size.width && point.y <= size.height;
}

/// Where the points of a pane lie in a picture that was made for another view or size.
struct Placement {
  Point origin;  ///< Of the pane's top left corner, in the picture's pixels.
  Point right{1, 0};
  Point down{0, 1};

  Point operator()(Point point) const {
    return {origin.x + point.x * right.x + point.y * down.x,
            origin.y + point.x * right.y + point.y * down.y};
  }

  /// How many of the pane's pixels one of the picture's spans, in the longer of two directions.
  double magnification() const {
    return 1 / std::min(std::hypot(right.x, right.y), std::hypot(down.x, down.y));
  }

  /// Whether the pixels of both line up, as after a pan.
  bool aligned() const;

  bool covers(Size pane, Size picture) const;
};

/// Absent when the picture says nothing about the view: it is too far away or of another set.
std::optional<Placement> place(const View& picture_view, Size picture, const View& view, Size pane);

/// Scales a picture to fill a pane.
Placement fill(Size picture, Size pane);

/// Divides an area into cells, with the number of columns that gives the largest pictures. The
/// cells of a last row that is not full are wider than the others.
std::vector<Rect> grid(Rect area, int cells, int gap);

}  // namespace mscope
