#pragma once

#include <functional>

#include "colour/shading.h"

namespace mscope {

/// Where in the palette each count falls under one fit, in turns from the colouring's offset.
class PaletteCurve {
 public:
  /// Whether the colouring's mapping goes by a fit, so that it has such a curve.
  static bool exists_for(const Colouring& colouring);

  PaletteCurve(const Colouring& colouring, const Fit& fit);

  double operator()(double count) const;

 private:
  Shading shading_;
};

/// The fit with a bend that puts each count at `position(count)` in place of its own. That holds
/// for the counts of the fit's own picture.
Fit bent(const Colouring& colouring, Fit fit, const std::function<double(double count)>& position);

}  // namespace mscope
