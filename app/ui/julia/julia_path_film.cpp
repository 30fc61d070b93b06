#include "app/ui/julia/julia_path_film.h"

#include <algorithm>
#include <set>

#include "app/ui/julia/julia_map.h"

namespace mscope {

namespace {

using Constant = std::complex<double>;

constexpr size_t most_path_stops = 100;

double distance_to_segment(Constant point, Constant from, Constant to) {
  const double along = from == to ? 0 : std::clamp(((point - from) / (to - from)).real(), 0.0, 1.0);
  return std::abs(point - (from + along * (to - from)));
}

/// The method of Ramer, Douglas and Peucker: keep the point that strays furthest, and look again.
std::vector<Constant> corners_of(const std::vector<Constant>& path, double tolerance) {
  std::set<size_t> kept{0, path.size() - 1};
  while (kept.size() < most_path_stops) {
    std::pair<double, size_t> furthest;
    for (auto from = kept.begin(), to = std::next(from); to != kept.end(); from = to++) {
      for (size_t i = *from + 1; i < *to; ++i)
        furthest = std::max(furthest, {distance_to_segment(path[i], path[*from], path[*to]), i});
    }
    // A tiny loop would otherwise shrink to nothing.
    const bool has_length = kept.size() > 2 || path.front() != path.back();
    if (furthest.first <= (has_length ? tolerance : 0)) break;
    kept.insert(furthest.second);
  }
  std::vector<Constant> corners;
  corners.reserve(kept.size());
  for (const size_t i : kept) corners.push_back(path[i]);
  return corners;
}

}  // namespace

Film film_along(const std::vector<Constant>& path, double tolerance, double seconds,
                const Location& location) {
  const std::vector<Constant> corners = corners_of(path, tolerance);
  double length = 0;
  for (size_t i = 1; i < corners.size(); ++i) length += std::abs(corners[i] - corners[i - 1]);
  Film film{.colouring = location.colouring};
  for (size_t i = 0; i < corners.size(); ++i) {
    FilmStop& stop = film.stops.emplace_back(FilmStop{.view = location.view});
    stop.view->julia = rounded_constant(corners[i], tolerance);
    if (i == 0) continue;
    const double share = std::abs(corners[i] - corners[i - 1]) / length;
    stop.seconds = std::max(std::round(1000 * seconds * share), 1.0) / 1000;
    stop.easing = Easing::linear;
  }
  return film;
}

}  // namespace mscope
