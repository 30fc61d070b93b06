#pragma once

#include <vector>

#include "base/geometry.h"

namespace mscope {

/// The parts of a frame that are not yet at full detail.
class Backlog {
 public:
  struct Part {
    Rect rect;
    int block = 0;  ///< The stride that it was last computed with; 0 if it holds nothing.
  };

  /// Nothing is computed.
  void reset(Size size);

  /// The frame's contents have moved by (dx, dy): adds what that uncovers.
  void shift(int dx, int dy);

  /// Cuts the parts into cells of about `side` pixels, the nearest to `focus` first.
  void divide(int side, Point focus);

  /// Forgets the parts whose block is 1.
  void drop_finished();

  std::vector<Part>& parts() { return parts_; }
  bool empty() const { return parts_.empty(); }
  size_t area() const;
  size_t blank_area() const;
  /// The largest block anywhere in the frame, or 0 while some part holds nothing.
  int coarsest() const;

 private:
  Size size_;
  std::vector<Part> parts_;
};

}  // namespace mscope
