#include "fractal/analysis/picture_content.h"

#include <algorithm>
#include <cmath>

namespace mscope {

PictureContent classify(const EscapeData& survey) {
  size_t escaped = 0;
  size_t at_limit = 0;
  int64_t lowest = INT64_MAX;
  int64_t highest = 0;
  for (const int64_t count : survey.counts) {
    if (count == count_pending) return PictureContent::computing;
    if (count == count_at_limit) ++at_limit;
    if (count < 0) continue;
    ++escaped;
    lowest = std::min(lowest, count);
    highest = std::max(highest, count);
  }
  const size_t all = survey.counts.size();
  if (all == 0) return PictureContent::computing;
  if (escaped == 0)
    return at_limit * 2 > all ? PictureContent::out_of_iterations : PictureContent::inside;
  if (escaped == all && highest - lowest < 2) return PictureContent::empty;
  return escaped * 10 > all && highest - lowest > 15 ? PictureContent::detail
                                                     : PictureContent::sparse;
}

namespace {

/// Scores a sample from 0 to 1 by how far the counts around it depart from a smooth slope, since
/// the set's boundary passes wherever they are rough. Unescaped neighbours lower the score: beside
/// a large component, the counts grow without bound while the picture stays the same.
double detail_score(const EscapeData& survey, int x, int y) {
  const auto count = [&](int dx, int dy) {
    return survey.counts[static_cast<size_t>(y + dy) * survey.size.width + x + dx];
  };
  if (count(0, 0) < 0) return 0;
  double roughness = 0;
  double penalty = 1;
  for (const auto& [dx, dy] : {std::pair{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
    const int64_t before = count(-dx, -dy);
    const int64_t after = count(dx, dy);
    if (before < 0 || after < 0) {
      roughness += 1;
      penalty *= 0.3;
      continue;
    }
    // Positive on a ridge, which is where a filament runs.
    const auto ridge = static_cast<double>(count(0, 0) - before + count(0, 0) - after);
    if (ridge > 1) roughness += ridge / (ridge + 8);
  }
  return roughness / 4 * penalty;
}

}  // namespace

std::optional<Point> most_detailed_sample(const EscapeData& survey, Point near) {
  const auto [width, height] = survey.size;
  const auto closeness = [&](Point from, int x, int y, double range) {
    return 1 / (1 + std::pow(std::hypot(x - from.x, y - from.y) / (range * height), 2));
  };
  std::optional<Point> best;
  double best_score = 0;
  for (int y = 1; y + 1 < height; ++y) {
    for (int x = 1; x + 1 < width; ++x) {
      const double score = detail_score(survey, x, y) * closeness(near, x, y, 0.12) *
                           closeness({width / 2.0, height / 2.0}, x, y, 0.5);
      if (score <= best_score) continue;
      best_score = score;
      best = Point{static_cast<double>(x), static_cast<double>(y)};
    }
  }
  return best;
}

}  // namespace mscope
