#include "fractal/analysis/typed_frame.h"

#include <fmt/format.h>

#include "fractal/program/typed_job.h"

namespace mscope {

namespace {

constexpr Size frame_grid{33, 33};
constexpr int64_t frame_limit = 128;

struct Box {
  std::complex<double> centre;
  double width, height;
};

View centred(View view, std::complex<double> centre, double radius) {
  const double unit = std::pow(10, std::floor(std::log10(radius)) - 2);
  const auto rounded = [&](double value) {
    return Decimal::parse(fmt::format("{:.12g}", std::round(value / unit) * unit + 0.0));
  };
  view.re = rounded(centre.real());
  view.im = rounded(centre.imag());
  view.radius = rounded(radius);
  return view;
}

/// Holds the points of a square view that last far longer than those along its sides. It is empty
/// if none does or the view lies within the set, and absent if the sides themselves cross the set.
std::optional<Box> box_within(const View& view) {
  const Job job = make_job(view, frame_grid, frame_limit, {}, nullptr);
  const typed::PixelProgram& program = typed::program_of(job);
  const std::vector<double> arguments = typed::arguments_of(job);
  const int reach = frame_grid.width / 2;
  const auto lasts = [&](int x, int y, int64_t steps) {
    const int64_t count = typed::plain_count(program, arguments, {x + 0.01, y + 0.02}, steps);
    return count < 0 ? steps + 1 : count;
  };
  const auto is_inside = [&](int x, int y) { return lasts(x, y, frame_limit) > frame_limit; };
  if (is_inside(reach, reach) && is_inside(-reach, -reach)) return Box{};
  int64_t on_sides = 0;
  for (int along = -reach; along < reach && on_sides < frame_limit / 2; ++along) {
    for (const int side : {-reach, reach})
      on_sides =
          std::max({on_sides, lasts(along, side, frame_limit), lasts(side, along, frame_limit)});
  }
  if (on_sides >= frame_limit / 2) return {};
  const int64_t far_longer = 2 * on_sides + 2;
  int left = reach, right = -reach, top = reach, bottom = -reach;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      const bool is_known = x >= left && x <= right && y >= top && y <= bottom;
      if (is_known || lasts(x, y, far_longer) <= far_longer) continue;
      left = std::min(left, x);
      right = std::max(right, x);
      top = std::min(top, y);
      bottom = std::max(bottom, y);
    }
  }
  if (left > right) return Box{};
  const double spacing = std::abs(job.across);
  return Box{job.centre + job.across * ((left + right) / 2.0) + job.down * ((top + bottom) / 2.0),
             (right - left + 2.5) * spacing, (bottom - top + 2.5) * spacing};
}

}  // namespace

View framed(const View& view) {
  // A basin's edge reaches to infinity, and a coarse grid would meet it only by chance.
  if (view.formula.finds_roots()) return centred(view, 0, 1.5);
  for (const double radius : {4.0, 16.0, 1.0, 64.0, 0.25}) {
    std::optional<Box> box = box_within(centred(view, 0, radius));
    if (!box && radius > 4) break;
    if (!box || box->width == 0) continue;
    // A closer look finds the thin parts.
    for (double reach = radius; std::max(box->width, box->height) < 0.7 * reach;) {
      reach = std::max(box->width, box->height);
      const auto closer = box_within(centred(view, box->centre, reach));
      if (!closer || closer->width == 0 || reach < 1e-6) break;
      box = closer;
    }
    // The set fits a picture of 4:3.
    return centred(view, box->centre, std::max(0.75 * box->width, box->height) / 2);
  }
  return centred(view, 0, 2.5);
}

}  // namespace mscope
