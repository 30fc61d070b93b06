#include "fractal/graph/derivatives.h"

namespace mscope::typed {

namespace {

/// A fractional power of 0 is 0 with a slope of 0, which 1 / 0 would turn into NaN.
Term reciprocal_or_zero(Term a) {
  return choose(apply(Op::is_negative, -apply(Op::norm, a)), apply(Op::reciprocal, a),
                a.graph->exact(0));
}

Term chain_rule(Term value, std::span<const Term> slopes) {
  const Term a = value.operand(0);
  const Term da = slopes[a.id];
  const auto slope = [&](int which) { return slopes[value.operand(which).id]; };
  // clang-format off
  switch (const Op op = value.node().op) {
    case Op::negate: case Op::times_i: case Op::conjugate: case Op::real_part: return apply(op, da);
    case Op::add: return da + slope(1);
    case Op::multiply: return a == value.operand(1) ? (a * 2) * da : da * value.operand(1) + a * slope(1);
    case Op::reciprocal: return -(value * value) * da;
    case Op::norm: return real_part(apply(Op::conjugate, a) * da) * 2;
    case Op::square_root: return (reciprocal_or_zero(value) * 0.5) * da;
    case Op::log: return reciprocal_or_zero(a) * da;
    case Op::exp: return value * da;
    case Op::sinh: return apply(Op::cosh, a) * da;
    case Op::cosh: return apply(Op::sinh, a) * da;
    case Op::tanh: return (1 - value * value) * da;
    case Op::choose: return choose(a, slope(1), slope(2));
    default: return a.graph->exact(0);
  }
  // clang-format on
}

std::vector<Slope> slopes_of(const std::vector<int>& roots, Term leaf, bool conformal) {
  const Term one = leaf.graph->exact(1);
  const std::vector<Term> along_re = derivatives(roots, leaf, one);
  std::vector<Term> along_im(roots.size());
  if (!conformal && !leaf.is_real()) along_im = derivatives(roots, leaf, times_i(one));
  std::vector<Slope> slopes(roots.size());
  for (size_t i = 0; i < roots.size(); ++i) slopes[i] = {along_re[i].id, along_im[i].id};
  return slopes;
}

}  // namespace

std::vector<Term> derivatives(std::span<const int> roots, Term leaf, Term direction) {
  Graph& graph = *leaf.graph;
  const Term zero = graph.exact(0);
  std::vector<Term> slopes(graph.size(), zero);
  slopes[leaf.id] = direction;
  for (const int id : graph.needed_by(roots)) {
    const auto moves = [&](int operand) { return operand >= 0 && slopes[operand] != zero; };
    if (std::ranges::any_of(graph[id].operands, moves))
      slopes[id] = chain_rule({&graph, id}, slopes);
  }
  std::vector<Term> result(roots.size());
  std::ranges::transform(roots, result.begin(), [&](int root) { return slopes[root]; });
  return result;
}

Term derivative(Term of, Term leaf) {
  return derivatives({&of.id, 1}, leaf, leaf.graph->exact(1)).front();
}

bool is_conformal(const Graph& graph, std::span<const int> roots) {
  const auto has_no_slope = [&](int id) {
    return graph[id].varies == Varies::never || graph[id].kind == Kind::truth ||
           graph[id].op == Op::nearest_whole;
  };
  return std::ranges::none_of(graph.needed_by(roots, has_no_slope), [&](int id) {
    const Op op = graph[id].op;
    return !has_no_slope(id) && (op == Op::conjugate || op == Op::real_part || op == Op::norm);
  });
}

Derived::Derived(const Recurrence& recurrence)
    : Recurrence(recurrence), first_derived_node(graph.size()) {
  std::vector<int> nexts = results();
  nexts.pop_back();
  has_conformal_step = is_conformal(graph, nexts);
  const bool has_conformal_start = is_conformal(graph, starts());
  conformal = has_conformal_step && has_conformal_start;
  by_pixel = slopes_of(starts(), graph.input(Input::pixel), has_conformal_start);

  const auto matrix_of = [&](const std::vector<int>& roots, bool is_holomorphic) {
    std::vector<std::vector<Slope>> rows(roots.size());
    for (const Variable& variable : variables) {
      const std::vector<Slope> column = slopes_of(roots, {&graph, variable.value}, is_holomorphic);
      for (size_t i = 0; i < roots.size(); ++i) rows[i].push_back(column[i]);
    }
    return rows;
  };
  jacobian = matrix_of(nexts, has_conformal_step);
  std::vector<int> quantities;
  for (const Bailout& bailout : bailouts_of(recurrence)) quantities.push_back(bailout.quantity);
  of_bailouts = matrix_of(quantities, false);
}

}  // namespace mscope::typed
