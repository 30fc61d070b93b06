#include "fractal/analysis/critical_orbit.h"

#include "fractal/formula/plain_step.h"

namespace mscope {

bool zero_finds_every_cycle(const Formula& formula) {
  const std::optional<Phase::Name> name = formula.phases().front().name();
  return formula.cycle_length() == 1 && name && name->family == &families().front();
}

CriticalOrbit follow_critical_orbit(const Formula& formula, const Julia& julia, int64_t limit,
                                    double pixel) {
  // Follow at least 2^14 steps even under a low limit: finding a slow attraction is worthwhile,
  // because it can allow faster arithmetic.
  const int64_t steps = std::clamp(limit, int64_t{1} << 14, CriticalOrbit::max_steps);
  const std::complex c(julia.re.approximate().to_double(), julia.im.approximate().to_double());
  const double escape_size = std::max(std::abs(c), 2.0);
  const std::span<const Phase> cycle = formula.cycle();
  CriticalOrbit orbit;
  std::complex<double> z = c;
  // |dz/dz_1|. An error e in z has the same effect as an error e / derivative in z_1.
  double derivative = 1;
  // Cycles are found by Brent's method, which saves z at each power of two.
  std::complex<double> saved = z;
  double derivative_since_saved = 1;
  for (int64_t step = 1, saved_at = 0; step <= steps; ++step) {
    const double size = std::sqrt(z.real() * z.real() + z.imag() * z.imag());
    if (size > escape_size) return {CriticalOrbit::Fate::escapes, 0, orbit.rounding_gain};
    if (step <= limit) orbit.rounding_gain += 1 / derivative;
    const Phase& phase = cycle[step % cycle.size()];
    derivative *= phase.degree;
    derivative_since_saved *= phase.degree;
    for (int power = 1; power < phase.degree; ++power) {
      derivative *= std::max(size, pixel);
      derivative_since_saved *= size;
    }
    z = plain_step(phase, z, c);

    // An orbit that crawls through a narrow gap also stays near its saved value, but contracts far
    // less than an attracted orbit. So both a return and strong contraction are required.
    if (derivative_since_saved < 0x1p-10 && std::abs(z - saved) < 1e-13 &&
        (step - saved_at) % cycle.size() == 0) {
      const double contraction =
          std::min(-std::log(derivative_since_saved) / static_cast<double>(step - saved_at), 1.0);
      // Near a cusp, c is about contraction^2 from where the cycle stops attracting, so an error in
      // c is magnified by the inverse of that.
      return {CriticalOrbit::Fate::attracted, contraction, 1 / (contraction * contraction)};
    }
    if ((step & (step - 1)) == 0) {
      saved = z;
      saved_at = step;
      derivative_since_saved = 1;
    }
  }
  return orbit;
}

}  // namespace mscope
