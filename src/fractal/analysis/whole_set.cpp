#include "fractal/analysis/whole_set.h"

#include <fmt/format.h>

#include <algorithm>

#include "fractal/analysis/typed_frame.h"
#include "fractal/formula/plain_step.h"

namespace mscope {

namespace {

/// The steps after which z is a polynomial in c of degree 128. Points that last so long form a thin
/// shell around the set, which lets a coarse grid find its needles.
int shell_steps(const Formula& formula) {
  int steps = 1;
  for (int degree = 1; degree < 128; ++steps) {
    degree *= formula.cycle()[steps % formula.cycle_length()].degree;
  }
  return steps;
}

bool escapes(const Formula& formula, std::complex<double> c, int steps) {
  std::complex<double> z;
  for (int n = 0; n < steps; ++n) {
    z = plain_step(formula.cycle()[n % formula.cycle_length()], z, c);
    if (std::norm(z) > 256 * 256) return true;
  }
  return false;
}

Decimal hundredths(double value) {
  return Decimal::parse(fmt::format("{}", std::round(value * 100) / 100 + 0.0));
}

}  // namespace

View whole_set(const Formula& formula, const std::optional<Julia>& julia) {
  View view{.julia = julia, .formula = formula};
  if (formula.is_typed()) return framed(view);
  if (julia) view.re = Decimal();
  if (formula.is_quadratic()) return view;
  view.radius = Decimal::parse("1.5");
  if (julia) return view;

  constexpr int reach = 30;
  constexpr double spacing = 0.1;
  const int steps = shell_steps(formula);
  // Every set holds 0.
  int left = 0, right = 0, bottom = 0, top = 0;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      if (escapes(formula, {x * spacing, y * spacing}, steps)) continue;
      left = std::min(left, x);
      right = std::max(right, x);
      bottom = std::min(bottom, y);
      top = std::max(top, y);
    }
  }
  // The set fits a picture of 4:3, with a margin for what lies between the grid's points.
  view.re = hundredths((left + right) * spacing / 2);
  view.im = hundredths((bottom + top) * spacing / 2);
  view.radius =
      hundredths((std::max(0.75 * (right - left), 1.0 * (top - bottom)) + 3) * spacing / 2);
  return view;
}

}  // namespace mscope
