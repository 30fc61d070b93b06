#include "colour/palette_curve.h"

#include <algorithm>

namespace mscope {

bool PaletteCurve::exists_for(const Colouring& colouring) {
  return colouring.mapping <= Mapping::histogram;
}

PaletteCurve::PaletteCurve(const Colouring& colouring, const Fit& fit)
    : shading_(Shading::of(colouring, fit)) {
  shading_.parameters.offset = 0;
}

double PaletteCurve::operator()(double count) const {
  const kernel::ShadeParameters& p = shading_.parameters;
  const auto distance =
      static_cast<float>((count - static_cast<double>(p.low) - p.low_fraction) * p.inverse_spread);
  return kernel::position_at(&p, &shading_.tables, distance, kernel::level_at(distance), true);
}

Fit bent(const Colouring& colouring, Fit fit, const std::function<double(double)>& position) {
  fit.bend = {};
  const PaletteCurve own(colouring, fit);
  // Whole turns change no colour, and would cost the floats their precision.
  const double whole = std::round(position(fit.middle()) - own(fit.middle()));
  for (int bin = 0; bin <= HISTOGRAM_BINS; ++bin) {
    const double count = fit.count_at(
        Fit::first_level + static_cast<double>(bin) / (Fit::bins_per_level * Fit::bend_steps));
    fit.bend.at(bin) = static_cast<float>(position(count) - own(count) - whole);
  }
  return fit;
}

}  // namespace mscope
