#pragma once

#include <cstddef>

namespace mscope {

struct Size {
  int width = 0;
  int height = 0;

  size_t area() const { return static_cast<size_t>(width) * static_cast<size_t>(height); }
  bool operator==(const Size&) const = default;
};

/// A position in pixels from a picture's top left corner. The first pixel's middle is (0.5, 0.5).
struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  static Rect whole(Size size) { return {0, 0, size.width, size.height}; }
  Size size() const { return {width, height}; }
  bool operator==(const Rect&) const = default;
};

template <class T>
constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

}  // namespace mscope
