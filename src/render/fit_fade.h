#pragma once

#include <algorithm>
#include <optional>

#include "colour/shading.h"

namespace mscope {

/// Each view has its own fit, and a notch of the wheel can move that by a third of the palette. So
/// the window's pictures are painted with a fit that follows the view's in small steps.
class FitFade {
 public:
  /// The time between pictures that only carry the fade on.
  static constexpr int frame_ms = 16;

  /// Moves toward `target`, for a picture that is painted `now`. The last one took `painting_ms`.
  void advance(const Colouring& colouring, const Fit& target, double now, double painting_ms) {
    // The wait for a slow picture must not turn into one large step.
    const double elapsed = std::clamp(now - advanced_at_, 4.0, 1.5 * frame_ms + painting_ms);
    advanced_at_ = now;
    const double gap =
        shown_ && !colouring.locked_fit ? turns_between(colouring, *shown_, target) : 0;
    const double step = elapsed * std::max(least_turns_per_ms, gap / time_constant_ms);
    // A fade through more than a whole turn would be a flicker.
    arrived_ = gap <= step || gap > 1;
    if (arrived_) {
      shown_ = colouring.locked_fit.value_or(target);
      return;
    }
    // Colours do not move in proportion to the blend, so a first guess at its share is corrected.
    const double guess = step / gap;
    const double moved = turns_between(colouring, *shown_, blend(*shown_, target, guess));
    shown_ = blend(*shown_, target, guess * std::clamp(step / std::max(moved, 1e-9), 0.25, 1.0));
  }

  /// The fit to paint with. It is null once the fade has arrived.
  const Fit* on_the_way() const { return arrived_ ? nullptr : &*shown_; }

 private:
  static constexpr double least_turns_per_ms = 0.0004;
  static constexpr double time_constant_ms = 500;

  std::optional<Fit> shown_;
  double advanced_at_ = 0;
  bool arrived_ = true;
};

}  // namespace mscope
