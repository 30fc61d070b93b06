#include "fractal/notation/critical_points.h"

#include <fmt/format.h>

#include "fractal/graph/derivatives.h"
#include "fractal/notation/polynomial_roots.h"
#include "fractal/notation/probe.h"

namespace mscope::typed {

namespace {

using Point = Probe::Point;

/// Each doubles the digits, from a double's 15 to the most that a place may have.
constexpr int exact_newton_rounds = 17;

class CriticalSearch {
 public:
  explicit CriticalSearch(Term step)
      : graph_(*step.graph),
        slope_(derivative(step, graph_.variable(0))),
        bend_(derivative(slope_, graph_.variable(0))),
        conformal_(is_conformal(graph_, {&step.id, 1})),
        probe_({step, slope_, bend_}) {}

  CriticalPoints run() {
    for (const Point point : fixed_candidates()) {
      const bool is_good = judge([&](Point) { return point; });
      if (is_good && !found_.start) found_.start = exactly(point);
    }
    if (found_.start || !conformal_) return found_;
    for (const Term point : closed_form_roots(slope_)) {
      Probe place({point});
      if (judge([&](Point c) { return place.at(0, c).to_double(); }) && !found_.start)
        found_.start = point;
    }
    return found_;
  }

 private:
  std::optional<Point> newton_from(Point z) {
    for (int round = 0; round < 40 && std::abs(z) < 1e6; ++round) {
      probe_.at(z, Probe::usual_cs[0]);
      const Point move = probe_.value(1) / probe_.value(2);
      z -= move;
      if (!(std::abs(move) < 1e-13 * std::abs(z))) continue;
      const auto cleaned = [&](double part) {
        return std::abs(part) < 1e-13 * std::abs(z) ? 0 : part;
      };
      return Point(cleaned(z.real()), cleaned(z.imag()));
    }
    return {};
  }

  /// Points that may be critical whatever c is, the smallest first, and then the rightmost.
  std::vector<Point> fixed_candidates() {
    // Newton's method is slow to reach a multiple root, so the likely ones are tried as they are.
    std::vector<Point> points{0, 1, -1, 0.5, -0.5, 2, -2, {0, 1}, {0, -1}};
    for (int seed = 0; conformal_ && seed < 16; ++seed) {
      if (const auto point = newton_from(std::polar(0.3 * std::pow(1.2, seed), 2.4 * seed)))
        points.push_back(*point);
    }
    std::ranges::sort(points, {}, [](Point z) {
      return std::array{std::round(std::abs(z) * 1e9), -std::round(z.real() * 1e9), -z.imag()};
    });
    return points;
  }

  /// Whether the point is critical, and its orbit moves on from there.
  template <class PointFor>
  bool judge(const PointFor& point_for) {
    bool is_fixed = true;
    bool comes_to_rest = true;
    for (const Point c : Probe::usual_cs) {
      const Point point = point_for(c);
      const Point image = probe_.at(point, c).to_double();
      const bool is_flat = std::abs(probe_.value(1)) <= 1e-12 * std::abs(probe_.value(2)) + 1e-30;
      if (!is_flat || !(std::abs(image) < 1e12)) return false;
      is_fixed &= std::abs(image - point) < 1e-10;
      comes_to_rest &= std::abs(probe_.at(image, c).to_double() - image) < 1e-10;
    }
    found_.has_fixed_point |= is_fixed;
    return !comes_to_rest;
  }

  /// The point as a term that the host can evaluate to any precision.
  Term exactly(Point point) {
    const auto number = [&](Point z) {
      const auto part = [&](double x) {
        return graph_.number(Decimal::parse(fmt::format("{}", x)));
      };
      return part(z.real()) + times_i(part(z.imag()));
    };
    Term z = number(point);
    probe_.at(point, Probe::usual_cs[0]);
    if (probe_.value(1) == 0.0 || probe_.value(2) == 0.0 || !conformal_) return z;
    const int move = (slope_ / bend_).id;
    const auto substitute = [&](int id) -> std::optional<Term> {
      const Node node = graph_[id];
      if (node.varies == Varies::never) return Term{&graph_, id};
      if (node.op == Op::input) return number(Probe::usual_cs[0]);
      if (node.op == Op::variable) return node.index == 0 ? z : graph_.exact(0);
      return {};
    };
    for (int round = 0; round < exact_newton_rounds; ++round)
      z = z - graph_.copy(graph_, {&move, 1}, substitute).front();
    return z;
  }

  Graph& graph_;
  Term slope_, bend_;
  bool conformal_;
  Probe probe_;
  CriticalPoints found_;
};

}  // namespace

CriticalPoints find_critical_points(Term step) { return CriticalSearch(step).run(); }

}  // namespace mscope::typed
