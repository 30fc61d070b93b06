#include "fractal/formula/step_derivatives.h"

namespace mscope {

namespace taylor {

enum Term { value, x, y, xx, xy, yy, xxx, xxy, xyy, yyy };

/// A real number's Taylor series in the parts x and y of a difference, up to the first order or the
/// third.
template <int order>
struct Series {
  std::array<double, order == 1 ? xx : yyy + 1> terms{};

  Series operator+(Series b) const {
    for (size_t i = 0; i < terms.size(); ++i) b.terms[i] += terms[i];
    return b;
  }
  Series operator*(double k) const {
    Series product = *this;
    for (double& term : product.terms) term *= k;
    return product;
  }
  Series operator-() const { return *this * -1.0; }
  Series operator-(const Series& b) const { return *this + -b; }
  Series operator*(const Series& other) const {
    const auto& a = terms;
    const auto& b = other.terms;
    Series product = *this * b[value] + other * a[value];
    product.terms[value] = a[value] * b[value];
    if constexpr (order == 3) product = product + product_of_changes(*this, other);
    return product;
  }

  /// The product of two series without their values.
  static Series product_of_changes(const Series& first, const Series& second) {
    const auto& a = first.terms;
    const auto& b = second.terms;
    return {{0, 0, 0, a[x] * b[x], a[x] * b[y] + a[y] * b[x], a[y] * b[y],
             a[x] * b[xx] + a[xx] * b[x], a[x] * b[xy] + a[xy] * b[x] + a[y] * b[xx] + a[xx] * b[y],
             a[y] * b[xy] + a[xy] * b[y] + a[x] * b[yy] + a[yy] * b[x],
             a[y] * b[yy] + a[yy] * b[y]}};
  }
};

/// A value that has underflowed to zero still has its sign.
template <int order>
static Series<order> absolute(const Series<order>& a) {
  return std::signbit(a.terms[value]) ? -a : a;
}

#define MS_INLINE inline
#include "fractal/formula/operations.inc"
#undef MS_INLINE

/// A phase is homogeneous: scaling z by 2^e scales a value of degree d by 2^(e d). So the series
/// are found in doubles, for z over 2^scale, which is near 1.
template <int order>
static std::array<Series<order>, 2> of_step(const Phase& phase, std::span<const PartsExp> values,
                                            int64_t scale) {
  size_t index = 0;
  const auto take_value = [&](Series<order>& re, Series<order>& im) {
    const PartsExp& exact = values[index];
    const int64_t shift = scale * phase.value_degrees[index++];
    re.terms[value] = exact.re.mantissa * power_of_two(exact.re.exponent - shift);
    im.terms[value] = exact.im.mantissa * power_of_two(exact.im.exponent - shift);
  };
  Series<order> re{{0, 1, 0}};
  Series<order> im{{0, 0, 1}};
  take_value(re, im);
  apply_operations(phase, re, im, take_value);
  return {re, im};
}

template <int order>
static MatrixExp linear_part(const std::array<Series<order>, 2>& parts, int64_t exponent) {
  const auto& [re, im] = parts;
  return {re.terms[x], re.terms[y], im.terms[x], im.terms[y], exponent};
}

/// The map's series, with its bends in units whose exponent is `shift` lower.
static std::array<Series<3>, 2> series_of(const CubicMap& map, int64_t shift) {
  std::array<Series<3>, 2> parts{
      {{{0, map.linear.xx, map.linear.xy}}, {{0, map.linear.yx, map.linear.yy}}}};
  const double second = power_of_two(shift);
  for (size_t part = 0; part < 2; ++part) {
    for (int term = xx; term <= yyy; ++term)
      parts[part].terms[term] = map.bends[part][term - xx] * second * (term < xxx ? 1 : second);
  }
  return parts;
}

/// The map whose terms of order k are these, times 2^(exponent + (k - 1) bend_exponent).
static CubicMap map_from(const std::array<Series<3>, 2>& parts, int64_t exponent,
                         int64_t bend_exponent) {
  CubicMap map{.linear = linear_part(parts, exponent)};
  if (map.linear.exponent == zero_exponent) return map;
  std::array<double, 2> largest{};
  for (const Series<3>& part : parts) {
    for (int term = xx; term <= yyy; ++term)
      largest[term >= xxx] = std::max(largest[term >= xxx], std::abs(part.terms[term]));
  }
  const int64_t lost = exponent - map.linear.exponent;
  const int64_t shift =
      std::max(exponent_of(largest[0]) + lost, (exponent_of(largest[1]) + lost) / 2);
  const std::array factors{power_of_two(lost - shift), power_of_two(lost - 2 * shift)};
  for (size_t part = 0; part < 2; ++part) {
    for (int term = xx; term <= yyy; ++term)
      map.bends[part][term - xx] = parts[part].terms[term] * factors[term >= xxx];
  }
  map.bend_exponent = bend_exponent + shift;
  return map;
}

}  // namespace taylor

[[gnu::flatten]] CubicMap CubicMap::followed_by(const CubicMap& then) const {
  using Series = taylor::Series<3>;
  const int64_t later_bends = linear.exponent + then.bend_exponent;
  const int64_t top = std::max(bend_exponent, later_bends);
  const auto [u, v] = taylor::series_of(*this, bend_exponent - top);
  const auto product = Series::product_of_changes;
  const Series uu = product(u, u);
  const Series uv = product(u, v);
  const Series vv = product(v, v);
  auto parts = taylor::series_of(then, later_bends - top);
  for (Series& part : parts) {
    const auto [none, x, y, xx, xy, yy, xxx, xxy, xyy, yyy] = part.terms;
    part = u * x + v * y + uu * xx + uv * xy + vv * yy + product(uu, u * xxx + v * xxy) +
           product(vv, u * xyy + v * yyy);
  }
  return taylor::map_from(parts, linear.exponent + then.linear.exponent, top);
}

MatrixExp jacobian_of(const Phase& phase, std::span<const PartsExp> values) {
  const int64_t scale = values.front().joined().exponent;
  return taylor::linear_part(taylor::of_step<1>(phase, values, scale), scale * (phase.degree - 1));
}

[[gnu::flatten]] CubicMap map_of(const Phase& phase, std::span<const PartsExp> values) {
  const int64_t scale = values.front().joined().exponent;
  return taylor::map_from(taylor::of_step<3>(phase, values, scale), scale * (phase.degree - 1),
                          -scale);
}

FloatExp growth_of(const Phase& phase, FloatExp size_of_z) {
  double mantissa = phase.degree;
  for (int i = 1; i < phase.degree; ++i) mantissa *= size_of_z.mantissa;
  return {mantissa, size_of_z.exponent * (phase.degree - 1)};
}

FloatExp fold_clearance(const Phase& phase, std::span<const PartsExp> values) {
  FloatExp least = 1;
  size_t index = 0;
  for (const Operation& operation : phase.operations) {
    if (operation.rounds()) ++index;
    if (!operation.folds()) continue;
    const PartsExp& value = values[index];
    const FloatExp part = operation.kind == Operation::Kind::absx ? value.re : value.im;
    if (part.mantissa == 0) return 0;
    least = std::min(least, part.abs() / (value.joined().abs() * phase.value_degrees[index]));
  }
  return least;
}

}  // namespace mscope
