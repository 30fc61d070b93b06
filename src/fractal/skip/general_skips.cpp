#include "fractal/skip/skip_tree_builder.h"

namespace mscope {

namespace {

/// A skip holds w_gain |w| below 2^-8, and dc_gain |dc| below 2^-24. With these shares of the
/// inverse distance to a fold as gains, w covers at most 0.71 of that distance, and dc a quarter.
constexpr double fold_weight_for_w = 0x1p-7;
constexpr double fold_weight_for_dc = 0x1p-22;

/// Plain steps cross folds exactly, so a leaf may hold any that leave its limit on w above about
/// 2^-56. The least growth then keeps the differences that cross it from underflowing in floats.
constexpr double max_leaf_fold_gain = 0x1p54;
constexpr double least_leaf_growth = 0x1p-32;

/// How much of something that limits a skip there is, for each unit of a difference.
struct Gains {
  FloatExp w, dc;
  FloatExp first;  ///< In the first step, for the difference that enters the segment.
  FloatExp entry;  ///< The same in all the steps.
};

class GeneralRules {
 public:
  struct Segment : skips::Segment<GeneralSkip> {
    FloatExp first_growth;
    /// The relative second-order terms, which add up along the segment.
    Gains bends;
    /// The share of the way to a fold, of which only the largest matters.
    Gains folds;
  };

  GeneralRules(const Orbit& orbit, int64_t /*first*/, int64_t /*end*/) : orbit_(orbit) {}

  /// A leaf takes about 1,300 bytes while the tree is built.
  static void require_room_for(size_t leaves) {
    if (leaves <= 2'000'000) return;
    throw std::runtime_error(
        "the reference orbit needs more than the two million skips that a formula other than "
        "z^2 + c may have; it needs one for each step that lies on a fold. Lower the iteration "
        "limit, or move the centre off the fold");
  }

  /// The leaf that starts at `start`. It ends where the orbit comes nearest to 0 or to a fold, or
  /// before a step that needs an extended exponent.
  Segment make_leaf(int32_t start, int64_t end) const {
    Segment leaf = one_step(start);
    Segment best = leaf;
    FloatExp nearest;
    for (;;) {
      if (start + leaf.length == end) return leaf;
      const Segment next = one_step(start + leaf.length);
      if (next.bends.first > skips::max_leaf_gain || next.folds.first > max_leaf_fold_gain ||
          growth(leaf) * next.first_growth < least_leaf_growth) {
        return leaf;
      }
      const FloatExp distance =
          std::min(next.z.abs(), FloatExp(1 / fold_weight_for_w) / next.folds.first);
      if (leaf.length <= skips::min_leaf(start) || distance <= nearest) {
        best = leaf;
        nearest = distance;
      }
      if (leaf.length == skips::max_leaf(start)) return best;
      leaf = join(leaf, next);
      if (leaf.bends.w > skips::max_leaf_gain || leaf.folds.w > max_leaf_fold_gain) return best;
    }
  }

  [[gnu::flatten]] Segment join(const Segment& x, const Segment& y) const {
    CubicMap later = map_of(orbit_.phase_at(y.start), values_at(y.start));
    if (y.length > 1) later = later.followed_by(y.skip.map);
    Segment joined = x;
    joined.skip.map = x.skip.map.followed_by(later);
    joined.skip.b = later.linear * x.skip.b + y.skip.b;
    joined.length = x.length + y.length;

    const FloatExp by_w = growth(x);
    const FloatExp by_dc = x.skip.b.norm();
    const FloatExp by_both = growth(joined);
    // A phase that multiplies z by a mirror image of itself may shrink the difference that it is
    // given far more than it shrinks errors.
    const FloatExp bound = growth(y) * y.first_growth * by_w;
    Gains& bends = joined.bends;
    bends.w = by_both.mantissa == 0
                  ? FloatExp(1, skips::impassable)
                  : x.bends.w + by_w * y.bends.entry * std::max(bound / by_both, FloatExp(1));
    bends.dc = x.bends.dc + by_dc * y.bends.entry + y.bends.dc;
    bends.entry = bends.first + x.first_growth * bends.w;
    Gains& folds = joined.folds;
    folds.w = std::max(x.folds.w, by_w * y.folds.entry);
    folds.dc = std::max(x.folds.dc, by_dc * y.folds.entry + y.folds.dc);
    folds.entry = std::max(folds.first, x.first_growth * folds.w);
    return with_limits(joined);
  }

  static FloatExp growth(const Segment& segment) { return segment.skip.map.linear.norm(); }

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
  [[gnu::flatten]] Segment one_step(int32_t start) const {
    const Phase& phase = orbit_.phase_at(start);
    Segment segment = end_of_orbit(start);
    segment.start = start;
    segment.length = 1;
    const FloatExp size = segment.z.abs();
    const auto inverse = [](FloatExp distance) {
      return distance.mantissa == 0 ? FloatExp(1, skips::impassable) : FloatExp(1) / distance;
    };
    segment.first_growth = growth_of(phase, size);
    // A phase of degree 1 has no bend, but a pixel may need a rebase there all the same.
    segment.bends.entry = segment.bends.first =
        inverse(size) * (std::max(phase.degree - 1, 1) / 2.0);
    segment.folds.entry = segment.folds.first =
        inverse(size * fold_clearance(phase, values_at(start)));
    return with_limits(segment);
  }

  static Segment with_limits(Segment segment) {
    const Gains& bends = segment.bends;
    const Gains& folds = segment.folds;
    segment.w_gain = std::max(bends.w, folds.w * fold_weight_for_w);
    segment.dc_gain = std::max(bends.dc, folds.dc * fold_weight_for_dc);
    segment.entry_gain = std::max(bends.entry, folds.entry * fold_weight_for_w);
    segment.skip.unfolded_w_limit = skips::w_limit_for(bends.w);
    segment.skip.unfolded_dc_limit = skips::dc_limit_for(bends.dc);
    return segment;
  }

  const Orbit& orbit_;
  mutable std::vector<PartsExp> values_;
};

}  // namespace

ScaledSkip::ScaledSkip(const GeneralSkip& skip, int32_t w_limit, std::complex<double> dc_axis) {
  const MatrixExp& linear = skip.map.linear;
  const MatrixExp turned =
      skip.b * MatrixExp(dc_axis.real(), -dc_axis.imag(), dc_axis.imag(), dc_axis.real());
  a = {linear.xx, linear.xy, linear.yx, linear.yy};
  b = {turned.xx, turned.xy, turned.yx, turned.yy};
  a_exponent = short_exponent(linear.exponent);
  b_exponent = short_exponent(turned.exponent);
  // The cap only matters to a node that no pixel can take.
  const double unit = power_of_two(std::min<int64_t>(skip.map.bend_exponent + w_limit, 16));
  for (size_t row = 0; row < 2; ++row) {
    const auto set_row = [&](std::array<double, 4>& matrix, double scale, double x, double y) {
      matrix.at(2 * row) = scale * x;
      matrix.at(2 * row + 1) = scale * y;
    };
    const auto [xx, xy, yy, xxx, xxy, xyy, yyy] = skip.map.bends.at(row);
    set_row(along_x, unit, xx, xy / 2);
    set_row(along_y, unit, xy / 2, yy);
    set_row(along_xx, unit * unit, xxx, xxy);
    set_row(along_yy, unit * unit, xyy, yyy);
  }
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
