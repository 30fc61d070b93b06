#include "fractal/skip_tree_builder.h"

namespace mscope {

namespace {

std::complex<double> times(std::complex<double> p, std::complex<double> q) {
  return {p.real() * q.real() - p.imag() * q.imag(), p.real() * q.imag() + p.imag() * q.real()};
}

double norm(std::complex<double> z) { return z.real() * z.real() + z.imag() * z.imag(); }

struct QuadraticRules {
  using Segment = skips::Segment<QuadraticSkip>;

  Segment make_leaf(int64_t steps, int32_t start) const;
  static Segment join(const Segment& x, const Segment& y);
  static FloatExp growth(const Segment& segment) { return segment.skip.a.abs(); }
  Segment end_of_orbit(int64_t steps) const { return {orbit.exact(steps).joined()}; }

  static Segment with_entry_gain(Segment segment) {
    const FloatExp twice = segment.z.abs() * 2.0;
    // Where the reference is exactly 0, the step has no linear term.
    segment.entry_gain = twice.mantissa == 0 ? FloatExp(1, skips::impassable)
                                             : FloatExp(1) / twice + twice * segment.w_gain;
    return segment;
  }

  const Orbit& orbit;
};

/// The leaf that starts at `start`. It ends where the orbit comes nearest to 0, so that the
/// orbit's periods begin on node boundaries.
QuadraticRules::Segment QuadraticRules::make_leaf(int64_t steps, int32_t start) const {
  using skips::max_leaf, skips::max_leaf_gain, skips::min_leaf;
  struct State {
    std::complex<double> a = 1, b = 1, c;
    double w_gain = 0, dc_gain = 0;
    int32_t length = 1;
  };
  State state;
  State best;
  double nearest = INFINITY;
  for (;; ++state.length) {
    const int64_t index = start + state.length;
    const std::complex<double> twice = 2.0 * orbit.values()[index];
    const double inverse_norm = 1 / norm(twice);
    const double gain = std::sqrt(norm(state.a) * inverse_norm);
    const bool dip = index == steps || inverse_norm > max_leaf_gain * max_leaf_gain;
    const bool full = !(state.w_gain + gain <= max_leaf_gain);
    if (dip || state.length <= min_leaf || norm(twice) <= nearest) {
      best = state;
      nearest = norm(twice);
    }
    if (dip || full || state.length == max_leaf) break;
    state.w_gain += gain;
    state.dc_gain += std::sqrt(norm(state.b) * inverse_norm);
    state.c += times(state.a, std::conj(twice)) * inverse_norm;
    state.a = times(state.a, twice);
    state.b = times(state.b, twice) + 1.0;
  }
  const auto extended = [](std::complex<double> z) { return ComplexExp(z.real(), z.imag()); };
  return with_entry_gain({.z = orbit.exact(start).joined(),
                          .skip = {extended(best.a), extended(best.b), extended(best.c)},
                          .w_gain = best.w_gain,
                          .dc_gain = best.dc_gain,
                          .start = start,
                          .length = best.length});
}

QuadraticRules::Segment QuadraticRules::join(const Segment& x, const Segment& y) {
  const ComplexExp unity(1.0, 0.0);
  const ComplexExp twice = y.z * FloatExp(2);
  const ComplexExp bend = y.z == ComplexExp() ? ComplexExp() : unity / twice + twice * y.skip.c;
  return with_entry_gain({.z = x.z,
                          .skip = {.a = y.skip.a * twice * x.skip.a,
                                   .b = y.skip.a * twice * x.skip.b + y.skip.b,
                                   .c = x.skip.c + x.skip.a * bend},
                          .w_gain = x.w_gain + x.skip.a.abs() * y.entry_gain,
                          .dc_gain = x.dc_gain + x.skip.b.abs() * y.entry_gain + y.dc_gain,
                          .start = x.start,
                          .length = x.length + y.length});
}

}  // namespace

void append_quadratic_skips(const Orbit& orbit, int64_t steps, int32_t first_step, SkipTree& tree,
                            const std::stop_token& stop) {
  skips::append_tree(QuadraticRules{orbit}, steps, first_step, tree.nodes, tree.quadratic, stop);
}

}  // namespace mscope
