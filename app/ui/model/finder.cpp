#include "app/ui/model/finder.h"

#include "app/ui/model/placement.h"
#include "base/error.h"

namespace mscope {

void Finder::search(const View& view, Size size, Point point, int64_t limit) {
  armed = false;
  if (view.julia) throw InputError("A Julia set has no minibrots. Press J to leave it.");
  found.reset();
  const View at = moved(view, offset_of(view, size, point));
  const FloatExp radius = view.radius.approximate();
  const MinibrotSearch search{at.re, at.im, radius / 16.0, radius,
                              std::max<int64_t>(limit, 100'000)};
  task.start([this, search](const Progress& progress, const std::stop_token& stop) -> Task::Finish {
    return [this, result = find_minibrot(search, progress, stop)] {
      found = result;
      if (!found) notices_.tell("No minibrot was found there. Try the middle of a knot of detail.");
    };
  });
}

std::optional<Point> Finder::marker(const View& view, Size size) const {
  if (!found || view.julia) return std::nullopt;
  const Point point = point_at(view, size, {found->re.minus(view.re), found->im.minus(view.im)});
  return contains(size, point) ? std::optional(point) : std::nullopt;
}

}  // namespace mscope
