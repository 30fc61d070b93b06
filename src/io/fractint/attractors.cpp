#include "io/fractint/attractors.h"

#include <fmt/format.h>

#include "fractal/analysis/point_orbit.h"

namespace mscope {

namespace {

constexpr int longest_cycle = 10;

bool seeks_attractors(const BuiltInType& type, const ParWords& words) {
  const std::string_view name = type.name;
  const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  if (type.start == BuiltInType::Start::own) return words.uses("finattract") && has("fn");
  return type.start == BuiltInType::Start::julia && (words.uses("finattract") || has("magnet")) &&
         !has("phoenix") && !has("quat") && !has("hyper");
}

/// Where the orbit is after `steps`, if it has settled on a short cycle by then.
std::optional<std::complex<double>> attractor_of(const View& start, int64_t steps,
                                                 double tolerance) {
  const PointOrbit orbit = follow_point(start, {1, 1}, {0.5, 0.5}, steps + longest_cycle);
  if (orbit.count >= 0 || orbit.values.empty()) return {};
  const auto at = [&](int64_t step) {
    const int64_t last = std::ssize(orbit.values) - 1;
    const int64_t period = std::max<int64_t>(orbit.period, 1);
    return orbit.values.at(
        step <= last ? step : std::max<int64_t>(step - divide_up(step - last, period) * period, 0));
  };
  for (int period = 1; period <= longest_cycle; ++period) {
    if (std::abs(at(steps + period) - at(steps)) < tolerance) return at(steps);
  }
  return {};
}

}  // namespace

bool may_have_attractors(const BuiltInType& type, const ParWords& words) {
  return seeks_attractors(type, words) || std::string_view(type.name).starts_with("magnet");
}

FormulaEntry with_attractors(FormulaEntry entry, const BuiltInType& type, const ParWords& words,
                             const ParFrame& frame) {
  if (!seeks_attractors(type, words)) return entry;
  const std::string_view name = type.name;
  std::vector<Julia> starts(1);
  if (name == "lambda") starts.push_back({Decimal::parse("0.5")});
  if (name == "julzpower")
    starts[0] = {words.decimal("params", 0), words.decimal("params", 1, "0")};
  FormulaEntry plain = entry;
  plain.symmetry.clear();
  const Formula formula = plain.with_values_of(words);
  const int64_t steps = std::clamp<int64_t>(words.whole("maxiter", 0, "150"), 500,
                                            PointOrbit::max_values - longest_cycle) -
                        1;
  for (const auto& [re, im] : starts) {
    const View start{.re = re, .im = im, .formula = formula};
    if (const auto point = attractor_of(start, steps, frame.pixel_side() / 2)) {
      entry.text.pop_back();
      entry.text += fmt::format(" && |z - {}| >= 1/32768\n", literal_of(*point));
    }
  }
  return entry;
}

}  // namespace mscope
