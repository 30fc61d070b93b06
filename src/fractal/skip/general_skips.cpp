#include "fractal/formula/step_derivatives.h"
#include "fractal/skip/skip_tree_builder.h"

namespace mscope {

namespace {

/// A skip holds w_gain |w| below 2^-12. Adding this share of the inverse distance to a fold to the
/// gain thus keeps every difference within a quarter of that distance.
constexpr double fold_weight = 4 * 0x1p-12;

/// The most that a leaf may shrink differences, so that plain steps do not underflow in floats.
constexpr double least_leaf_growth = 0x1p-32;

class GeneralRules {
 public:
  static constexpr int order = 2;

  struct Segment : skips::Segment<GeneralSkip> {
    /// The first step's own growth and entry gain.
    FloatExp first_growth, first_gain;
  };

  GeneralRules(const Orbit& orbit, int64_t /*first*/, int64_t /*end*/) : orbit_(orbit) {}

  /// A leaf takes about 800 bytes while the tree is built.
  static void require_room_for(size_t leaves) {
    if (leaves <= 2'000'000) return;
    throw std::runtime_error(
        "the reference orbit needs more than the two million skips that a formula other than z^2 + "
        "c may "
        "have; it needs one for each step that lies on a fold. Lower the iteration limit, or move "
        "the "
        "centre off the fold");
  }

  /// The leaf that starts at `start`. It ends where the orbit comes nearest to 0, or before a step
  /// that needs an extended exponent.
  Segment make_leaf(int32_t start, int64_t end) const {
    Segment leaf = one_step(start);
    Segment best = leaf;
    FloatExp nearest;
    for (;;) {
      if (start + leaf.length == end) return leaf;
      const Segment next = one_step(start + leaf.length);
      if (next.entry_gain > skips::max_leaf_gain ||
          growth(leaf) * next.first_growth < least_leaf_growth) {
        return leaf;
      }
      if (leaf.length <= skips::min_leaf(start) || next.z.abs() <= nearest) {
        best = leaf;
        nearest = next.z.abs();
      }
      if (leaf.length == skips::max_leaf(start)) return best;
      leaf = join(leaf, next);
      if (leaf.w_gain > skips::max_leaf_gain) return best;
    }
  }

  Segment join(const Segment& x, const Segment& y) const {
    const StepDerivatives step = derivatives_of(orbit_.phase_at(y.start), values_at(y.start));
    const GeneralSkip& rest = y.skip;
    Segment joined = x;
    joined.skip = followed_by(followed_by(x.skip, step), {rest.a, rest.along_x, rest.along_y});
    joined.skip.b = rest.a * step.jacobian * x.skip.b + rest.b;

    // A phase that multiplies z by a mirror image of itself may shrink the difference that it is
    // given far more than it shrinks errors.
    const FloatExp bound = growth(y) * y.first_growth * growth(x);
    joined.w_gain =
        growth(joined).mantissa == 0
            ? FloatExp(1, skips::impassable)
            : x.w_gain + growth(x) * y.entry_gain * std::max(bound / growth(joined), FloatExp(1));
    joined.dc_gain = x.dc_gain + x.skip.b.norm() * y.entry_gain + y.dc_gain;
    joined.entry_gain = x.first_gain + x.first_growth * joined.w_gain;
    joined.length = x.length + y.length;
    return joined;
  }

  static FloatExp growth(const Segment& segment) { return segment.skip.a.norm(); }

  Segment end_of_orbit(int64_t steps) const {
    Segment end;
    end.z = orbit_.exact(steps).joined();
    end.skip.phase = orbit_.phase_number(steps);
    return end;
  }

  /// Valid until the next call.
  std::span<const PartsExp> values_at(int64_t step) const {
    values_.resize(orbit_.phase_at(step).value_degrees.size());
    for (size_t i = 0; i < values_.size(); ++i) values_[i] = orbit_.exact(step, i);
    return values_;
  }

 private:
  Segment one_step(int32_t start) const {
    const Phase& phase = orbit_.phase_at(start);
    Segment segment = end_of_orbit(start);
    segment.start = start;
    segment.length = 1;
    const FloatExp size = segment.z.abs();
    const FloatExp clearance = fold_clearance(phase, values_at(start));
    segment.first_growth = growth_of(phase, size);
    segment.entry_gain = segment.first_gain =
        size.mantissa == 0 || clearance.mantissa == 0
            ? FloatExp(1, skips::impassable)
            : (FloatExp((phase.degree - 1) / 2.0) + FloatExp(fold_weight) / clearance) / size;
    return segment;
  }

  /// The chain rule, to the second order. It leaves `b` alone.
  static GeneralSkip followed_by(GeneralSkip first, const StepDerivatives& then) {
    const MatrixExp a = first.a;
    const auto bend = [&](double x, double y) {
      return (then.along_x * FloatExp(x, a.exponent) + then.along_y * FloatExp(y, a.exponent)) * a;
    };
    first.along_x = then.jacobian * first.along_x + bend(a.xx, a.yx);
    first.along_y = then.jacobian * first.along_y + bend(a.xy, a.yy);
    first.a = then.jacobian * a;
    return first;
  }

  const Orbit& orbit_;
  mutable std::vector<PartsExp> values_;
};

}  // namespace

ScaledSkip::ScaledSkip(const GeneralSkip& skip, std::complex<double> dc_axis) {
  const MatrixExp turned =
      skip.b * MatrixExp(dc_axis.real(), -dc_axis.imag(), dc_axis.imag(), dc_axis.real());
  const auto entries = [](const MatrixExp& matrix, int64_t exponent) {
    const double scale = power_of_two(matrix.exponent - exponent);
    return std::array{matrix.xx * scale, matrix.xy * scale, matrix.yx * scale, matrix.yy * scale};
  };
  const int64_t second_order = std::max(skip.along_x.exponent, skip.along_y.exponent);
  a = entries(skip.a, skip.a.exponent);
  along_x = entries(skip.along_x, second_order);
  along_y = entries(skip.along_y, second_order);
  b = entries(turned, turned.exponent);
  a_exponent = short_exponent(skip.a.exponent);
  b_exponent = short_exponent(turned.exponent);
  bend_exponent = short_exponent(second_order - skip.a.exponent);
}

void append_general_skips(const Orbit& orbit, int64_t steps, int32_t first_step, SkipTree& tree,
                          const std::stop_token& stop) {
  const size_t first = tree.nodes.size();
  const GeneralRules rules(orbit, 0, steps);
  skips::append_tree<GeneralRules>(orbit, steps, first_step, tree.nodes, tree.general, stop);
  for (size_t i = first; i < tree.nodes.size(); ++i) {
    tree.general[i].first_value = static_cast<int32_t>(tree.start_values.size());
    const SkipNode& node = tree.nodes[i];
    if (node.leaf != static_cast<int32_t>(i) || node.length == 0) continue;
    const std::span<const PartsExp> values = rules.values_at(node.start - first_step);
    tree.start_values.insert(tree.start_values.end(), values.begin(), values.end());
  }
}

}  // namespace mscope
