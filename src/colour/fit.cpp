#include "colour/fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mscope {

namespace {

/// Orders `values` around two ranks, and returns the mean between them. It moves far less from one
/// view to the next than a single quantile does, which is what keeps a dive from flickering.
double mean_between(std::vector<double>& values, double from, double to) {
  const auto rank = [&](double share) {
    return values.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  };
  std::nth_element(values.begin(), rank(to), values.end());
  std::nth_element(values.begin(), rank(from), rank(to));
  return std::accumulate(rank(from), rank(to) + 1, 0.0) /
         static_cast<double>(rank(to) - rank(from) + 1);
}

}  // namespace

double Fit::count_at(double level) const {
  return low + std::copysign(std::exp2(std::abs(level)) - 1, level) * spread;
}

double Fit::share_under(double count) const {
  const double level = std::copysign(std::log2(1 + std::abs(count - low) / spread), count - low);
  const double place = std::clamp<double>((level - first_level) * bins_per_level, 0, bins);
  const int bin = std::min(static_cast<int>(place), bins - 1);
  return std::lerp(share_below.at(bin), share_below.at(bin + 1), place - bin);
}

Fit fit_to(const EscapeData& samples) {
  std::vector<double> values;
  values.reserve(samples.counts.size());
  for (size_t i = 0; i < samples.counts.size(); ++i) {
    if (samples.counts[i] < 0) continue;
    values.push_back(static_cast<double>(samples.counts[i]) + samples.fractions[i]);
  }
  Fit fit;
  if (values.empty()) return fit;

  fit.least = std::ranges::min(values);
  fit.most = std::ranges::max(values);
  const double middle = mean_between(values, 0.3, 0.8);
  fit.low = mean_between(values, 0, 0.05);
  // The spread is at least 3, so that an almost flat picture's rounding errors do not become bands.
  fit.spread = std::hypot(middle - fit.low, 3.0);

  // Each sample is split between two bins, so that the histogram changes smoothly with the view.
  std::array<float, Fit::bins + 2> weights{};
  for (const double value : values) {
    const auto distance = static_cast<float>((value - fit.low) / fit.spread);
    const float level = std::copysign(std::log2(1 + std::abs(distance)), distance);
    const float place = std::clamp((level - Fit::first_level) * Fit::bins_per_level + 0.5F, 0.F,
                                   static_cast<float>(Fit::bins));
    const auto bin = static_cast<size_t>(place);
    weights[bin] += 1 - (place - static_cast<float>(bin));
    weights[bin + 1] += place - static_cast<float>(bin);
  }
  float sum = 0;
  for (size_t i = 0; i < fit.share_below.size(); ++i) {
    sum += weights[i];
    fit.share_below[i] = sum / static_cast<float>(values.size());
  }
  return fit;
}

Fit blend(const Fit& a, const Fit& b, double t) {
  Fit fit{std::lerp(a.low, b.low, t), a.spread * std::pow(b.spread / a.spread, t)};
  for (size_t i = 0; i < fit.share_below.size(); ++i) {
    fit.share_below[i] = std::lerp(a.share_below[i], b.share_below[i], static_cast<float>(t));
  }
  fit.least = std::lerp(a.least, b.least, t);
  fit.most = std::lerp(a.most, b.most, t);
  return fit;
}

}  // namespace mscope
