#pragma once

#include <random>

#include "fractal/analysis/newton.h"
#include "tests/engine/count_checks.h"

namespace mscope {

/// Wanders inward as people do: toward detail, along the set's edge, and to minibrots.
class Diver {
 public:
  explicit Diver(unsigned seed, const Formula& formula = {}) : random_(seed) {
    view_.formula = formula;
    view_.iterations = 400;
    view_.rotation = between(0, 360);
    if (seed % 4 != 3) return;
    for (int i = 0; i < 3; ++i) zoom_in();
    view_ = {.re = {},
             .iterations = view_.iterations,
             .julia = Julia{view_.re, view_.im},
             .formula = formula};
  }

  /// Returns false once the limit is too high for MPFR to check the counts quickly.
  bool go_deeper() {
    if (view_.julia || between(0, 1) < 0.5 || !visit_minibrot()) {
      for (int steps = static_cast<int>(between(1, 12)); steps > 0; --steps) zoom_in();
    }
    if (!view_.formula.is_quadratic() && between(0, 1) < 0.5)
      view_ = unskewed(view_, *view_.iterations);
    return *view_.iterations < most_iterations;
  }

  const View& view() const { return view_; }

 private:
  static constexpr int64_t most_iterations = 30'000;

  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }

  void zoom_in() {
    const EscapeData data =
        compute_all(*engines().front(), job_for(view_, sampled_size, true), sampled_size);
    std::vector<std::pair<int64_t, int>> escaped;
    for (int i = 0; i < static_cast<int>(sampled_size.area()); ++i) {
      if (data.counts[i] >= 0) escaped.emplace_back(data.counts[i], i);
    }
    if (escaped.empty()) return;
    std::ranges::sort(escaped);
    const auto at = [&](double share) {
      return escaped[static_cast<size_t>(share * static_cast<double>(escaped.size()))];
    };
    const int target = at(between(0.97, 0.9999)).second;
    const Point point{target % sampled_size.width + between(0, 1),
                      std::floor(1.0 * target / sampled_size.width) + between(0, 1)};
    view_ = moved(view_, offset_of(view_, sampled_size, point));
    view_.radius = Decimal::from(view_.radius.approximate() / between(3, 12));
    view_.iterations = std::min(2 * at(0.9).first + 400, most_iterations);
  }

  bool visit_minibrot() {
    const FloatExp radius = view_.radius.approximate();
    const auto minibrot = find_minibrot(
        {view_.re, view_.im, radius * 0.1, radius * 2.0, 1500, view_.formula, view_.stretch});
    if (!minibrot || minibrot->size.abs() > radius) return false;
    const double rotation = view_.rotation;
    view_ = view_of(*minibrot, view_, between(0, 1) < 0.5 ? 1 : between(0.4, 1));
    view_ = panned(view_, sampled_size, between(-20, 20), between(-12, 12));
    view_.rotation = rotation;
    view_.iterations = 15 * minibrot->period + 400;
    return true;
  }

  std::mt19937 random_;
  View view_;
};

}  // namespace mscope
