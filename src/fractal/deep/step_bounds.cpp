#include "fractal/deep/step_bounds.h"

#include <numbers>
#include <ranges>

#include "fractal/graph/exact_run.h"

namespace mscope::typed {

namespace {

using Layout = ReferenceLayout;

/// The relative error that leaving out the second order may cause in a skip.
const FloatExp skip_tolerance(1, -20);
/// A sum that is this much smaller than its terms has lost too many bits for the quick step.
const FloatExp cancellation(1, -6);
const FloatExp largest_quick_value(1, 40);

FloatExp root_of(FloatExp x) { return x.mantissa == 0 ? x : FloatExp::exp2(x.log2() / 2); }
ComplexExp as_entry(FloatExp x) { return {x, FloatExp()}; }

}  // namespace

MatrixExp matrix_of(const Slope& slope, const Layout& layout, Table table,
                    std::span<const ComplexExp> row) {
  const ComplexExp re = row[layout.entry(table, slope.along_re)];
  if (slope.along_im < 0) return {re.re, -re.im, re.im, re.re, re.exponent};
  const ComplexExp im = row[layout.entry(table, slope.along_im)];
  return MatrixExp(re.re, 0, re.im, 0, re.exponent) + MatrixExp(0, im.re, 0, im.im, im.exponent);
}

StepBounds::StepBounds(const Layout& layout, Table table)
    : layout_(layout),
      graph_(layout.derived.graph),
      table_(table),
      roots_(table == start_table ? layout.derived.starts() : layout.derived.results()),
      nodes_(graph_.needed_by(roots_, [&](int id) { return graph_[id].varies == Varies::never; })),
      taken_(graph_.size()),
      bounds_(graph_.size()) {}

FloatExp StepBounds::size(int id) const {
  static const FloatExp least = FloatExp::exp2(log_of_zero * std::numbers::log2e);
  return value(id) == ComplexExp() ? least : value(id).abs();
}

void StepBounds::mark_taken_arms() {
  for (const int id : nodes_) taken_[id] = false;
  for (const int id : roots_) taken_[id] = true;
  for (const int id : nodes_ | std::views::reverse) {
    const Node& node = graph_[id];
    if (!taken_[id] || node.varies == Varies::never) continue;
    const int other_arm = node.op != Op::choose ? -1 : value(node.operands[0]).re != 0 ? 2 : 1;
    for (int which = 0; which < 3; ++which) {
      if (which != other_arm && node.operands.at(which) >= 0)
        taken_[node.operands.at(which)] = true;
    }
  }
}

void StepBounds::confine(int id, FloatExp allowed) {
  const Bound& bound = bounds_[id];
  if (bound.linear.mantissa != 0) radius_ = std::min(radius_, allowed / (bound.linear * 4));
  if (bound.square.mantissa != 0 && bound.square * radius_ * radius_ * 4 > allowed)
    radius_ = root_of(allowed / (bound.square * 4));
}

void StepBounds::confine_to_side_of_cut(int id) {
  const int operand = graph_[id].operands[0];
  const bool is_near_cut = value(operand).re < 0 && graph_[operand].kind == Kind::complex;
  confine(operand, value(is_near_cut ? layout_.companions[id] : operand).abs());
}

StepBounds::Bound StepBounds::bound_of(int id) {
  const Node& node = graph_[id];
  if (node.varies == Varies::never) return {};
  if (node.operands[0] < 0)
    return {1, 0, node.op == Op::input || layout_.active[node.index] ? 1 : 0};
  const auto [x, y, z] = node.operands;
  const Bound& a = bounds_[x];
  const auto through = [&](FloatExp slope, FloatExp bend) {
    return Bound{slope * a.linear, slope * a.square + bend * a.linear * a.linear,
                 slope * a.of_active};
  };
  const FloatExp own = size(id);
  switch (node.op) {
    case Op::add: {
      const Bound& b = bounds_[y];
      cancels_ |= node.kind >= Kind::real && own * 4 < cancellation * std::max(size(x), size(y));
      return {a.linear + b.linear, a.square + b.square, a.of_active + b.of_active};
    }
    case Op::multiply: {
      const Bound& b = bounds_[y];
      const FloatExp p = value(x).abs();
      const FloatExp q = value(y).abs();
      return {p * b.linear + q * a.linear, p * b.square + q * a.square + a.linear * b.linear,
              p * b.of_active + q * a.of_active};
    }
    case Op::norm:
      return through(value(x).abs() * 2, 1);
    case Op::reciprocal:
      confine(x, value(x).abs());
      return through(own * own, own * own * own);
    case Op::square_root: {
      confine_to_side_of_cut(id);
      const FloatExp root = root_of(size(x));
      return through(0.5 / root, 0.125 / (root * size(x)));
    }
    case Op::log:
      confine_to_side_of_cut(id);
      return through(1 / size(x), 0.5 / (size(x) * size(x)));
    case Op::exp:
    case Op::sinh:
    case Op::cosh: {
      confine(x, 1);
      const FloatExp slope = size(layout_.companions[id]);
      return through(slope, own * 0.5 + slope * 0.0625);
    }
    case Op::tanh: {
      confine(x, 1 / (own + 1));
      const FloatExp slope = size(layout_.companions[id]);
      return through(slope, slope * (own + 0.0625));
    }
    case Op::nearest_whole:
      confine(x, 0.5 - std::abs((value(x) - value(id)).real().to_double()));
      return {};
    case Op::is_negative:
    case Op::is_not_negative:
      confine(x, value(x).abs());
      return {};
    case Op::choose:
      return bounds_[value(x).re != 0 ? y : z];
    default:
      return a;
  }
}

void StepBounds::fill(std::span<ComplexExp> row) {
  row_ = row;
  radius_ = 1;
  cancels_ = false;
  mark_taken_arms();
  bool is_in_range = true;
  bool is_defined = true;
  for (const int id : nodes_) {
    if (!taken_[id]) continue;
    const Bound& bound = bounds_[id] = bound_of(id);
    // The higher orders are below the second only while that is below the first.
    if (bound.square.mantissa != 0) radius_ = std::min(radius_, bound.linear / bound.square);
    is_defined &= is_finite(value(id));
    is_in_range &= graph_[id].varies == Varies::never || value(id).abs() < largest_quick_value;
  }

  const Derived& derived = layout_.derived;
  FloatExp gain, bend, steepest;
  for (size_t k = 0; k < derived.variables.size(); ++k) {
    const Bound& bound = bounds_[roots_[k]];
    if (table_ == start_table || layout_.active[k]) {
      gain = std::max(gain, bound.of_active);
      bend = std::max(bend, bound.square);
    }
    if (table_ == start_table || derived.variables[k].is_fixed()) continue;
    FloatExp slope;
    for (size_t by = 0; by < derived.variables.size(); ++by) {
      if (layout_.active[by])
        slope = slope + matrix_of(derived.jacobian[k][by], layout_, table_, row).norm();
    }
    is_defined &= std::isfinite(slope.mantissa);
    if (layout_.active[k]) steepest = std::max(steepest, slope);
    if (bound.square.mantissa != 0)
      radius_ = std::min(radius_, skip_tolerance * slope / bound.square);
  }
  row[Layout::gain] = as_entry(gain);
  row[Layout::bend] = as_entry(bend);
  if (table_ == start_table) return;

  // Every narrow step is accurate once the difference is so large that nothing cancels.
  const bool is_narrow = is_in_range && is_defined && gain < largest_quick_value;
  const auto from = [&](bool is_accurate) {
    return ComplexExp(1.0, 0.0, !is_narrow ? 100 : is_accurate ? -40 : -8);
  };
  const bool suits_split = !cancels_ && steepest > 0x1p-12;
  row[Layout::split_from] = from(suits_split);
  row[Layout::quick_from] = from(suits_split && steepest > cancellation * gain);
  const bool can_skip = is_defined && value(derived.test).re != 0 && radius_.mantissa > 0;
  row[Layout::skip_limit] = row[Layout::fixed_skip_limit] = as_entry(can_skip ? radius_ : 0);
}

}  // namespace mscope::typed
