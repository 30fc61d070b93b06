#pragma once

#include <optional>

#include "app/ui/navigation/motion.h"

namespace mscope {

struct LivePicture;

/// Steers towards detail. It slows down and waits when the view is two octaves deeper than the last
/// picture, since it cannot see where to go.
class Autopilot {
 public:
  /// Call with each new picture.
  void choose_target(const LivePicture& picture);

  /// Where in the picture the dive is heading.
  std::optional<Point> target(const View& view, Size size) const;

  void steer(Motion& motion, const View& view, Size size, double seconds) const;

 private:
  std::optional<View> target_;  ///< Centred on the target, with the radius at which it was seen.
  bool sees_no_detail_ = false;
};

}  // namespace mscope
