#include "app/ui/navigation/autopilot.h"

#include "app/ui/picture/placement.h"
#include "fractal/analysis/picture_content.h"
#include "render/live_renderer.h"

namespace mscope {

namespace {

constexpr double octaves_per_second = 1.5;
constexpr double max_octaves_ahead = 2;
constexpr double centring_per_second = 1.2;

}  // namespace

void Autopilot::choose_target(const LivePicture& picture) {
  if (classify(*picture.survey) == PictureContent::computing) return;
  const Size size = picture.texture->size();
  const int step = picture.survey_step;
  const Point near = target(picture.view, size).value_or(middle_of(size));
  const auto sample = most_detailed_sample(*picture.survey, {near.x / step, near.y / step});
  sees_no_detail_ = !sample;
  const Point point =
      sample ? Point{sample->x * step + 0.5, sample->y * step + 0.5} : middle_of(size);
  target_ = moved(picture.view, offset_of(picture.view, size, point));
}

std::optional<Point> Autopilot::target(const View& view, Size size) const {
  if (!target_) return std::nullopt;
  const Point point = point_at(view, size, centre_offset(view, *target_));
  return contains(size, point) ? std::optional(point) : std::nullopt;
}

void Autopilot::steer(Motion& motion, const View& view, Size size, double seconds) const {
  const std::optional<Point> point = target(view, size);
  if (!point) return;
  const double ahead = std::abs((target_->radius.approximate() / view.radius.approximate()).log2());
  const double speed = octaves_per_second * std::clamp(max_octaves_ahead - ahead, 0.0, 1.0);
  // When the picture has no detail, zooming out is the way to find some.
  motion.zoom((sees_no_detail_ ? -speed : speed) * seconds, *point);
  const double share = centring_per_second * seconds;
  motion.pan((size.width / 2.0 - point->x) * share, (size.height / 2.0 - point->y) * share);
}

}  // namespace mscope
