#include "render/fit_fade.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "colour/palette_curve.h"

namespace mscope {

namespace {

constexpr double least_turns_per_ms = 0.0004;
constexpr double time_constant_ms = 500;
/// The fit that is bent trails the view's by this long, which smooths the surveys' noise.
constexpr double trailing_ms = 60;
/// A moving picture's colours shift by this share of what refitting would shift them.
constexpr double moving_share = 0.12;
/// A moving picture's mapping is nearly straight for this many spreads. The counts that a zoom is
/// about to reach then have their contrast already.
constexpr double straight_spreads = 8;

/// The most that the function is from 0 among a picture's usual counts.
double largest(const Fit& fit, const std::function<double(double)>& turns) {
  double most = 0;
  for (const double spreads : {0.0, 1.0, 3.0})
    most = std::max(most, std::abs(turns(fit.low + spreads * fit.spread)));
  return most;
}

}  // namespace

void FitFade::advance(const Colouring& colouring, const Fit& target, bool moving, double now,
                      double painting_ms) {
  const double waited = std::max(now - std::exchange(advanced_at_, now), 4.0);
  moving_ = moving;
  // A picture with nothing to fit to, such as one inside the set, leaves the colours as they are.
  if (moving && shown_ && target == Fit{}) return;
  if (!shown_ || colouring.locked_fit || !PaletteCurve::exists_for(colouring) || shown_ == target) {
    shown_ = colouring.locked_fit.value_or(target);
    arrived_ = true;
    return;
  }
  const Fit next = blend(*shown_, target, 1 - std::exp(-waited / trailing_ms));
  if (moving) return hold_steady(colouring, next);
  // The wait for a slow picture must not turn into one large step.
  fade(colouring, target, next, std::min(waited, 1.5 * frame_ms + painting_ms));
}

void FitFade::hold_steady(const Colouring& colouring, const Fit& next) {
  Fit unbent = *shown_;
  unbent.bend = {};
  const PaletteCurve old(colouring, *shown_);
  const PaletteCurve old_own(colouring, unbent);
  const PaletteCurve own(colouring, next);
  const double middle = next.middle();
  const double slope = (own(middle + next.spread) - own(next.low)) / 2;
  const auto gap = [&](double count) {
    const double spreads = (count - middle) / next.spread;
    return slope * straight_spreads * std::asinh(spreads / straight_spreads) -
           (old(count) - old(middle));
  };
  const double step =
      moving_share * largest(next, [&](double count) { return own(count) - old_own(count); });
  const double share = std::min(step / std::max(largest(next, gap), 1e-9), 1.0);
  shown_ = bent(colouring, next, [&](double count) { return old(count) + share * gap(count); });
  arrived_ = false;
}

void FitFade::fade(const Colouring& colouring, const Fit& target, const Fit& next, double elapsed) {
  const PaletteCurve old(colouring, *shown_);
  const PaletteCurve own(colouring, target);
  const double whole = std::round(old(target.middle()) - own(target.middle()));
  const auto gap = [&](double count) { return own(count) + whole - old(count); };
  const double turns = largest(target, gap);
  const double step = elapsed * std::max(least_turns_per_ms, turns / time_constant_ms);
  // A fade through more than a whole turn would be a flicker.
  arrived_ = turns <= step || turns > 1;
  const auto position = [&](double count) { return old(count) + step / turns * gap(count); };
  shown_ = arrived_ ? target : bent(colouring, next, position);
}

}  // namespace mscope
