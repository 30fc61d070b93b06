#include "fractal/skip/return_map.h"

#include <utility>

#include "fractal/orbit/orbit.h"
#include "fractal/skip/plain_complex.h"

namespace mscope {

namespace {

constexpr size_t bend_count = std::tuple_size_v<decltype(ReturnMap::bends)>;

/// A pixel's difference from the orbit, as a power series in the w = z^2 of its first step:
/// a w (1 + c1 w + c2 w^2 + ...) + b dc.
class Series {
 public:
  /// Takes the difference through the orbit's steps from `first` to before `end`.
  [[gnu::flatten]] void follow(const Orbit& orbit, int64_t first, int64_t end) {
    std::array<std::complex<double>, 64> buffer;
    for (; first < end; first += std::ssize(buffer)) {
      const auto values = std::span(buffer).first(std::min<int64_t>(buffer.size(), end - first));
      orbit.values().read(first, values);
      for (int64_t i = 0; i < std::ssize(values); ++i) {
        const std::complex<double> z = values[i];
        step(z.real() == 0 || z.imag() == 0 ? orbit.exact(first + i).joined()
                                            : ComplexExp(z.real(), z.imag()));
      }
    }
  }

  /// The map of a period that ends at z, if the reference is near its minibrot.
  std::optional<ReturnMap> map_to(ComplexExp z, int64_t period) const {
    const ComplexExp centre = a_ * z;
    if (centre.abs() > 16) return std::nullopt;
    const ComplexExp unit = ComplexExp(1.0, 0.0, unit_exponent_) / (a_ * a_);
    ReturnMap map{.period = period,
                  .scale = a_,
                  .gain = a_ * b_ + centre * a_by_c_,
                  .centre = centre.to_double(),
                  .bend_bound = (unit.abs() * w_gain_).to_double(),
                  .dc_gain = dc_gain_ * 2.0};
    if (!(map.bend_bound < 0x1p-8)) return std::nullopt;
    std::complex<double> power = 1;
    for (size_t j = 0; j < bend_count; ++j)
      map.bends.at(j) = c_.at(j + 1) * (power *= unit.to_double());
    return map;
  }

 private:
  /// Takes the difference through the step from z.
  void step(ComplexExp z) {
    const ComplexExp twice = z * FloatExp(2);
    const ComplexExp inverse = ComplexExp(1.0, 0.0) / twice;
    const ComplexExp drift = b_ * inverse;
    a_by_c_ = a_by_c_ + drift * FloatExp(2);
    dc_gain_ = dc_gain_ + drift.abs();
    add_square(a_ * inverse);
    a_ = a_ * twice;
    b_ = b_ * twice + ComplexExp(1.0, 0.0);
  }

  /// The series f, without its factor a, becomes f + bend f^2.
  void add_square(ComplexExp bend) {
    if (bend.exponent < unit_exponent_ - 60) return;
    if (bend.exponent > unit_exponent_) {
      const int64_t shift = unit_exponent_ - bend.exponent;
      for (size_t j = 1; j <= bend_count; ++j)
        c_.at(j) *= power_of_two(shift * static_cast<int64_t>(j));
      w_gain_ *= power_of_two(shift);
      unit_exponent_ = bend.exponent;
    }
    const std::complex<double> scaled = (bend * FloatExp(1, -unit_exponent_)).to_double();
    auto& [one, c1, c2, c3, c4] = c_;
    c4 += times(scaled, 2.0 * (c3 + times(c1, c2)));
    c3 += times(scaled, 2.0 * c2 + times(c1, c1));
    c2 += times(scaled, 2.0 * c1);
    c1 += scaled;
    w_gain_ += std::sqrt(squared_size(scaled));
  }

  ComplexExp a_{1.0, 0.0}, b_{1.0, 0.0};
  ComplexExp a_by_c_;  // The derivative of ln a by c.
  FloatExp dc_gain_;
  // The next two are for a w in units of 2^-unit_exponent_, which keeps them within a double.
  std::array<std::complex<double>, bend_count + 1> c_{1};
  double w_gain_ = 0;
  int64_t unit_exponent_ = zero_exponent;
};

/// It is 0 if the reference does not leave the minibrot within `periods`.
double distance_outside(const ReturnMap& map, int64_t periods) {
  const auto [k1, k2, k3, k4] = map.bends;
  std::complex<double> u;
  std::complex<double> derivative;
  for (int64_t i = 0; i <= periods && std::norm(derivative) < 0x1p200; ++i) {
    if (std::norm(u) > 5) return std::abs(u / derivative);
    const std::complex<double> w = u * u;
    derivative = 2.0 * u * derivative + 1.0;
    u = map.centre + w * (1.0 + w * (k1 + w * (k2 + w * (k3 + w * k4))));
  }
  return 0;
}

}  // namespace

std::vector<ReturnMap> find_return_maps(const Orbit& orbit, int64_t steps) {
  // Compressed values are too coarse for the map's coefficients.
  const int64_t most = std::min<int64_t>(steps, OrbitValues::uncompressed - 1);
  std::vector<ReturnMap> maps;
  Series series;
  int64_t step = 1;
  for (const Orbit::Period& nearest : orbit.nearest_periods()) {
    const int64_t period = nearest.steps;
    if (period > most) break;
    series.follow(orbit, std::exchange(step, period), period);
    const ComplexExp z = orbit.exact(period).joined();
    // The whole set is left to the direct method.
    if (auto map = series.map_to(z, period); map && period > 1) {
      map->distance = distance_outside(*map, steps / period);
      maps.push_back(*map);
    }
    if (z == ComplexExp()) break;
  }
  return maps;
}

std::optional<ReturnMap> choose_return_map(std::span<const ReturnMap> maps, FloatExp pixel,
                                           FloatExp farthest, int bits) {
  for (size_t index = maps.size(); index > 0; --index) {
    ReturnMap map = maps[index - 1];
    // Every error must be 256 times smaller than the distance between neighbouring pixels' C.
    const double allowed = (map.gain.abs() * pixel).to_double() / 256;
    const double rounding = std::max(power_of_two(1 - std::min(bits, 52)),
                                     0x1p-52 * std::sqrt(static_cast<double>(map.period)));
    // A bounded orbit has |w| up to 4.
    const auto error_without = [&](size_t bend) { return 4 * std::pow(4 * map.bend_bound, bend); };
    // Pixels that leave the map go on with errors that are small only beside u itself. That is
    // enough if the view has by then grown about as large as u, as it does close to the set.
    const FloatExp reach = map.gain.abs() * farthest;
    const bool in_sight = reach < 256 && reach * 4.0 > map.distance;
    if (!in_sight || rounding > allowed || error_without(bend_count + 1) > allowed ||
        map.dc_gain * farthest > 0x1p-20) {
      continue;
    }
    if (error_without(1) < std::min(allowed, 0x1p-20)) map.bends = {};
    map.cycle_tolerance = std::min(allowed / 4, 0x1p-18);
    return map;
  }
  return std::nullopt;
}

}  // namespace mscope
