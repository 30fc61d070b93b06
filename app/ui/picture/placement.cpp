#include "app/ui/picture/placement.h"

namespace mscope {

bool Placement::aligned() const {
  const auto near = [](double a, double b, double tolerance) {
    return std::abs(a - b) < tolerance;
  };
  return near(right.x, 1, 1e-7) && near(right.y, 0, 1e-7) && near(down.x, 0, 1e-7) &&
         near(down.y, 1, 1e-7) && near(origin.x, std::round(origin.x), 1e-2) &&
         near(origin.y, std::round(origin.y), 1e-2);
}

bool Placement::covers(Size pane, Size picture) const {
  for (const double x : {0.5, pane.width - 0.5}) {
    for (const double y : {0.5, pane.height - 0.5}) {
      if (!contains(picture, (*this)({x, y}))) return false;
    }
  }
  return true;
}

std::optional<Placement> place(const View& picture_view, Size picture, const View& view,
                               Size pane) {
  constexpr double max_octaves = 12;
  const FloatExp radius = view.radius.approximate();
  const FloatExp picture_radius = picture_view.radius.approximate();
  const ComplexExp offset = centre_offset(picture_view, view);
  const double reach = std::hypot(1.0, static_cast<double>(pane.width) / pane.height);
  if (!same_fractal(picture_view, view) ||
      std::abs((radius / picture_radius).log2()) > max_octaves ||
      offset.abs() >
          (radius * view.stretch.amount() + picture_radius * picture_view.stretch.amount()) *
              reach) {
    return std::nullopt;
  }
  const auto at = [&](double x, double y) {
    return point_at(picture_view, picture, offset + offset_of(view, pane, {x, y}));
  };
  const Point origin = at(0, 0);
  const Point right = at(1, 0);
  const Point down = at(0, 1);
  return Placement{
      origin, {right.x - origin.x, right.y - origin.y}, {down.x - origin.x, down.y - origin.y}};
}

Placement fill(Size picture, Size pane) {
  const double scale = std::min(static_cast<double>(picture.width) / pane.width,
                                static_cast<double>(picture.height) / pane.height);
  return {{(picture.width - scale * pane.width) / 2, (picture.height - scale * pane.height) / 2},
          {scale, 0},
          {0, scale}};
}

std::vector<Rect> grid(Rect area, int cells, int gap) {
  const auto cell_size = [&](int columns) {
    const int rows = divide_up(cells, columns);
    return Size{std::max(1, (area.width - gap * (columns - 1)) / columns),
                std::max(1, (area.height - gap * (rows - 1)) / rows)};
  };
  // The height of the largest 5:4 picture that fits a cell.
  const auto picture_height = [&](int columns) {
    const Size size = cell_size(columns);
    // Equal cells are worth a smaller picture, since their devices then do equal work.
    return std::min(size.width * 4, size.height * 5) * (cells % columns == 0 ? 3 : 2);
  };
  int columns = 1;
  for (int other = 2; other <= cells; ++other) {
    if (picture_height(other) > picture_height(columns)) columns = other;
  }
  const Size size = cell_size(columns);
  std::vector<Rect> rects;
  rects.reserve(cells);
  for (int i = 0; i < cells; ++i) {
    const int in_row = std::min(columns, cells - i / columns * columns);
    // Both sides of a wider cell grow by whole pixels, so that its pixels match the others'.
    const int spare = (area.width - gap * (in_row - 1)) / in_row - size.width;
    const int width = size.width + std::max(spare, 0) / 2 * 2;
    rects.push_back({area.x + i % columns * (width + gap),
                     area.y + i / columns * (size.height + gap), width, size.height});
  }
  return rects;
}

}  // namespace mscope
