#pragma once

#include <optional>

#include "colour/colouring.h"

namespace mscope {

/// Each view has its own fit, and a notch of the wheel can move that by a third of the palette. So
/// while the window's view moves, counts keep their colours as far as the contrast allows. Once it
/// stands still, they fade to the view's own.
class FitFade {
 public:
  /// The time between pictures that only carry the fade on.
  static constexpr int frame_ms = 16;

  /// Follows `target`, for a picture that is painted `now`. The last one took `painting_ms`.
  void advance(const Colouring& colouring, const Fit& target, bool moving, double now,
               double painting_ms);

  /// The fit to paint with. It is null when that is the view's own.
  const Fit* shown() const { return arrived_ ? nullptr : &*shown_; }
  /// Whether the colours will change even if the view does not.
  bool is_fading() const { return !arrived_ && !moving_; }

 private:
  void hold_steady(const Colouring& colouring, const Fit& next);
  void fade(const Colouring& colouring, const Fit& target, const Fit& next, double elapsed);

  std::optional<Fit> shown_;
  double advanced_at_ = 0;
  bool arrived_ = true;
  bool moving_ = false;
};

}  // namespace mscope
