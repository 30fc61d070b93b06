#include "fractal/graph/evaluation.h"

#include <algorithm>

namespace mscope::typed {

bool is_argument(const Node& node) {
  return node.varies == Varies::never && node.op != Op::exact && node.op != Op::negate &&
         node.op != Op::times_i;
}

/// Whether the value's square may well be out of range, as that of z^-60 + 1 is.
static bool may_be_vast(const Graph& graph, int id, int depth = 3) {
  const Node& node = graph[id];
  if (node.op == Op::exp) return node.kind == Kind::complex;
  const bool passes_on = node.op == Op::add || node.op == Op::choose || node.op == Op::conjugate;
  return passes_on && depth > 0 && std::ranges::any_of(node.operands, [&](int operand) {
           return operand >= 0 && may_be_vast(graph, operand, depth - 1);
         });
}

static Number scaled_reciprocal(const Number& a) {
  const Real scale = 1 / size_of(a).re;
  return reciprocal(a * scale) * scale;
}

Number value_of(const Graph& graph, int id, std::span<const Number> values) {
  const Node& node = graph[id];
  if (node.op == Op::exact) return node.value;
  const Number& a = values[node.operands[0]];
  const bool non_negative = graph[node.operands[0]].kind >= Kind::non_negative;
  // clang-format off
  switch (node.op) {
    case Op::negate: return -a;
    case Op::times_i: return times_i(a);
    case Op::conjugate: return conjugate(a);
    case Op::real_part: return real_part(a);
    case Op::add: return a + values[node.operands[1]];
    case Op::multiply: return a * values[node.operands[1]];
    case Op::reciprocal: return a.exponent || !may_be_vast(graph, node.operands[0]) ? reciprocal(a) : scaled_reciprocal(a);
    case Op::norm: return norm(a);
    case Op::square_root: return square_root(a, non_negative);
    case Op::log: return log(a, non_negative);
    case Op::exp: return exp(a);
    case Op::sinh: return sinh(a);
    case Op::cosh: return cosh(a);
    case Op::tanh: return tanh(a);
    case Op::nearest_whole: return nearest_whole(a.narrowed().re);
    case Op::is_negative: return a.re < 0;
    case Op::is_not_negative: return a.re >= 0;
    default: return select(a.re, values[node.operands[1]], values[node.operands[2]]);
  }
  // clang-format on
}

Number Evaluation::operator()(int id) {
  if (known_[id]) return values_[id];
  const auto stops = [&](int node) { return known_[node] || is_leaf_(graph_[node]); };
  for (const int next : graph_.needed_by({&id, 1}, stops)) {
    if (known_[next]) continue;
    const Node& node = graph_[next];
    const bool is_leaf = is_leaf_(node) || (node.op != Op::exact && node.operands[0] < 0);
    values_[next] = is_leaf ? leaf_(next) : value_of(graph_, next, values_);
    if (node.kind >= Kind::real) values_[next].im = 0;
    known_[next] = true;
  }
  return values_[id];
}

}  // namespace mscope::typed
