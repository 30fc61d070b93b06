#include "fractal/skip/plain_complex.h"
#include "fractal/skip/skip_tree_builder.h"

namespace mscope {

namespace {

/// From |z| to 1.09 |z|, with no square root.
double size_bound(std::complex<double> z) {
  const double x = std::abs(z.real());
  const double y = std::abs(z.imag());
  return std::max(x, y) + 0.415 * std::min(x, y);
}

struct QuadraticRules {
  using Segment = skips::Segment<QuadraticSkip>;

  QuadraticRules(const Orbit& whole, int64_t first_step, int64_t end)
      : orbit(whole), first(first_step), values(end - first_step + 1) {
    orbit.values().read(first, values);
  }

  /// These leaves grow along the orbit, so Orbit::max_steps is bound enough.
  static void require_room_for(size_t /*leaves*/) {}
  Segment make_leaf(int32_t start, int64_t end) const;
  int best_length(int32_t start, int longest) const;
  Segment leaf_of_length(int32_t start, int length) const;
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
  int64_t first;
  std::vector<std::complex<double>> values;  ///< From step `first` on.
};

/// The length, of at most `longest`, at which the orbit comes nearest to 0. Leaves end there, so
/// that the orbit's periods begin on node boundaries.
int QuadraticRules::best_length(int32_t start, int longest) const {
  const std::complex<double>* const orbit_from = &values[start - first];
  const int shortest = std::min(skips::min_leaf(start), longest);
  int best = shortest;
  double nearest = INFINITY;
  for (int length = 1; length <= longest; ++length) {
    const double size = squared_size(orbit_from[length]);
    if (4 * size * skips::max_leaf_gain * skips::max_leaf_gain < 1) return length;
    const bool nearer = length >= shortest && size <= nearest;
    best = nearer ? length : best;
    nearest = nearer ? size : nearest;
  }
  return best;
}

QuadraticRules::Segment QuadraticRules::make_leaf(int32_t start, int64_t end) const {
  const int longest = static_cast<int>(std::min<int64_t>(end - start, skips::max_leaf(start)));
  return leaf_of_length(start, best_length(start, longest));
}

/// The leaf is shorter than `length` if its gain would be too large.
QuadraticRules::Segment QuadraticRules::leaf_of_length(int32_t start, int length) const {
  std::complex<double> a = 1, b = 1, c, d;
  double w_gain = 0;
  double dc_gain = 0;
  for (int step = 1; step < length; ++step) {
    const std::complex<double> twice = 2.0 * values[start + step - first];
    const std::complex<double> inverse = std::conj(twice) * (1 / squared_size(twice));
    const std::complex<double> bend = times(a, inverse);
    w_gain += size_bound(bend);
    if (!(w_gain <= skips::max_leaf_gain)) return leaf_of_length(start, best_length(start, step));
    dc_gain += size_bound(times(b, inverse));
    d += 2.0 * times(bend, c);
    c += bend;
    a = times(a, twice);
    b = times(b, twice) + 1.0;
  }
  const auto extended = [](std::complex<double> z) { return ComplexExp(z.real(), z.imag()); };
  return with_entry_gain({.z = orbit.exact(start).joined(),
                          .skip = {extended(a), extended(b), extended(c), extended(d)},
                          .w_gain = w_gain,
                          .dc_gain = dc_gain,
                          .start = start,
                          .length = length});
}

[[gnu::flatten]] QuadraticRules::Segment QuadraticRules::join(const Segment& x, const Segment& y) {
  const ComplexExp unity(1.0, 0.0);
  const ComplexExp twice = y.z * FloatExp(2);
  // These are c and d for all of y, with its first step.
  const ComplexExp second_bend = y.skip.c * FloatExp(2) + twice * twice * y.skip.d;
  const ComplexExp bend = y.z == ComplexExp() ? ComplexExp() : unity / twice + twice * y.skip.c;
  return with_entry_gain({.z = x.z,
                          .skip = {.a = y.skip.a * twice * x.skip.a,
                                   .b = y.skip.a * twice * x.skip.b + y.skip.b,
                                   .c = x.skip.c + x.skip.a * bend,
                                   .d = x.skip.d + x.skip.a * (bend * x.skip.c * FloatExp(2) +
                                                               x.skip.a * second_bend)},
                          .w_gain = x.w_gain + x.skip.a.abs() * y.entry_gain,
                          .dc_gain = x.dc_gain + x.skip.b.abs() * y.entry_gain + y.dc_gain,
                          .start = x.start,
                          .length = x.length + y.length});
}

}  // namespace

void append_quadratic_skips(const Orbit& orbit, int64_t steps, int32_t first_step, SkipTree& tree,
                            const std::stop_token& stop) {
  skips::append_tree<QuadraticRules>(orbit, steps, first_step, tree.nodes, tree.quadratic, stop);
}

}  // namespace mscope
