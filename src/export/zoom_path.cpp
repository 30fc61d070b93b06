#include "export/zoom_path.h"

#include <algorithm>
#include <limits>

#include "fractal/whole_set.h"

namespace mscope {

namespace {

/// The radius at which a picture with this centre holds the whole set, however it is turned.
double whole_set_radius(const View& view, Size size) {
  const std::complex centre(view.re.approximate().to_double(), view.im.approximate().to_double());
  double reach = view.julia ? std::abs(centre) + 2 : std::abs(centre + 0.65) + 1.4;
  if (!view.julia && !view.formula.is_quadratic()) {
    const View whole = whole_set(view.formula);
    reach = (centre_offset(whole, view).abs() + whole.radius.approximate() * 1.4).to_double();
  }
  return reach * std::max(1.0, static_cast<double>(size.height) / size.width);
}

/// Folds skew a view by a factor F by the time that it has been magnified about F^2 times, and
/// seldom much more after that. So the stretch is complete by then.
double full_stretch_height(const Stretch& stretch, double top) {
  if (stretch.factor == 1) return std::numeric_limits<double>::infinity();
  return std::max(0.0, std::floor(top - 3 - 2 * std::log2(stretch.amount())));
}

}  // namespace

ZoomPath::ZoomPath(const View& target, Size size, int frames, int fps)
    : target_(target),
      frames_(frames),
      ramp_(std::min(0.25, 1.5 * fps / frames)),
      top_(std::max(1.0, (whole_set_radius(target, size) / target.radius.approximate()).log2())),
      stretched_below_(full_stretch_height(target.stretch, top_)) {}

double ZoomPath::height(int frame) const {
  if (frame + 1 >= frames_) return 0;
  const double left = 1 - static_cast<double>(frame) / (frames_ - 1);
  const auto covered = [&](double time) {
    return (time < ramp_ ? time * time / (2 * ramp_) : time - ramp_ / 2) / (1 - ramp_);
  };
  return top_ * (left < 0.5 ? covered(left) : 1 - covered(1 - left));
}

std::array<double, 2> ZoomPath::keyframe_heights(int frame) const {
  const double own = height(frame);
  if (own >= stretched_below_) return {own, own};
  return {std::floor(own) + 1, std::floor(own)};
}

int ZoomPath::keyframes_to_render() const {
  int count = 0;
  double lowest = top_ + 2;
  for (int frame = 0; frame < frames_; ++frame) {
    for (const double needed : keyframe_heights(frame)) {
      if (needed < lowest) ++count;
      lowest = std::min(lowest, needed);
    }
  }
  return count;
}

View ZoomPath::keyframe_view(double height) const {
  View view = target_;
  if (height > 0) view.radius = Decimal::from(view.radius.approximate() * FloatExp::exp2(height));
  if (height > stretched_below_) {
    const double t = std::max(0.0, (top_ - height) / (top_ - stretched_below_));
    view.stretch.factor = std::pow(view.stretch.factor, t * t * (3 - 2 * t));
  }
  return view;
}

}  // namespace mscope
