#include "export/zoom_path.h"

#include <algorithm>

namespace mscope {

namespace {

/// The radius at which a picture with this centre holds the whole set, however it is turned.
double whole_set_radius(const View& view, Size size) {
  const std::complex centre(view.re.approximate().to_double(), view.im.approximate().to_double());
  const double reach = view.julia ? std::abs(centre) + 2 : std::abs(centre + 0.65) + 1.4;
  return reach * std::max(1.0, static_cast<double>(size.height) / size.width);
}

}  // namespace

ZoomPath::ZoomPath(const View& target, Size size, int frames, int fps)
    : target_(target),
      frames_(frames),
      ramp_(std::min(0.25, 1.5 * fps / frames)),
      top_(std::max(1.0, (whole_set_radius(target, size) / target.radius.approximate()).log2())) {}

double ZoomPath::height(int frame) const {
  if (frame + 1 >= frames_) return 0;
  const double left = 1 - static_cast<double>(frame) / (frames_ - 1);
  const auto covered = [&](double time) {
    return (time < ramp_ ? time * time / (2 * ramp_) : time - ramp_ / 2) / (1 - ramp_);
  };
  return top_ * (left < 0.5 ? covered(left) : 1 - covered(1 - left));
}

View ZoomPath::keyframe_view(int keyframe) const {
  View view = target_;
  if (keyframe > 0) view.radius = Decimal::from(view.radius.approximate() * FloatExp(1, keyframe));
  return view;
}

}  // namespace mscope
