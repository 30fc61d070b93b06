#include "fractal/graph/graph.h"

#include <fmt/format.h>

#include "base/error.h"
#include "fractal/graph/exact_run.h"

namespace mscope::typed {

namespace {

bool fits_a_float(double value) {
  return value == 0 || (std::abs(value) > 0x1p-20 && std::abs(value) < 0x1p24 &&
                        static_cast<float>(value) == value);
}

Kind kind_of(Op op, Term a, Term b, Term c) {
  const Kind first = a.node().kind;
  const bool is_real = first >= Kind::real;
  // clang-format off
  switch (op) {
    case Op::times_i: return Kind::complex;
    case Op::real_part: case Op::nearest_whole: return Kind::real;
    case Op::add: return std::min({first, b.node().kind, Kind::non_negative});
    case Op::multiply: return a == b && first == Kind::real ? Kind::non_negative : std::min(first, b.node().kind);
    case Op::reciprocal: return std::min(first, Kind::non_negative);
    case Op::norm: return Kind::non_negative;
    case Op::square_root: return first >= Kind::non_negative ? Kind::non_negative : Kind::complex;
    case Op::log: return first >= Kind::non_negative ? Kind::real : Kind::complex;
    case Op::exp: case Op::cosh: return is_real ? Kind::non_negative : Kind::complex;
    case Op::is_negative: case Op::is_not_negative: return Kind::truth;
    case Op::choose: break;
    default: return std::min(first, Kind::real);
  }
  // clang-format on
  const bool is_absolute = a.node().op == Op::is_negative && a.operand(0) == c && b == -c;
  return is_absolute ? Kind::non_negative : std::min(b.node().kind, c.node().kind);
}

bool is_constant(Term a) { return a.node().varies == Varies::never; }

}  // namespace

Term Graph::add(const Node& node) {
  const auto [place, is_new] = known_.try_emplace(node, size());
  if (is_new) nodes_.push_back(node);
  if (size() > max_nodes)
    throw InputError(fmt::format("the formula takes more than {} operations", max_nodes));
  return {this, place->second};
}

Term Graph::exact(double value) {
  return add({.value = value + 0.0,
              .kind = value == 0 || value == 1 ? Kind::truth
                      : value > 0              ? Kind::non_negative
                                               : Kind::real});
}

Term Graph::number(const Decimal& value) {
  BigFloat rounded(24);
  const bool is_exact =
      mpfr_strtofr(rounded.get(), value.text().c_str(), nullptr, 10, MPFR_RNDN) == 0;
  const double approximate = value.approximate().to_double();
  if (is_exact && fits_a_float(approximate)) return exact(approximate);
  const Given wanted{value, {}};
  const auto index = static_cast<int>(std::ranges::find(givens_, wanted) - givens_.begin());
  if (index == std::ssize(givens_)) givens_.push_back(wanted);
  return add({.op = Op::given,
              .index = index,
              .kind = value.approximate().mantissa > 0 ? Kind::non_negative : Kind::real});
}

Term Graph::parameter(const Given& value) {
  givens_.push_back(value);
  return add({.op = Op::given, .index = static_cast<int>(givens_.size()) - 1});
}

Term Graph::input(Input which) {
  return add({.op = Op::input, .index = static_cast<int>(which), .varies = Varies::by_pixel});
}

Term Graph::variable(int index, Kind kind) {
  return add({.op = Op::variable, .index = index, .varies = Varies::by_step, .kind = kind});
}

Term Graph::add_operation(Op op, Term a, Term b, Term c) {
  if ((op == Op::add || op == Op::multiply) && b.id < a.id) std::swap(a, b);
  Node node{.op = op, .operands = {a.id, b.id, c.id}, .kind = kind_of(op, a, b, c)};
  for (const int operand : node.operands) {
    if (operand >= 0) node.varies = std::max(node.varies, nodes_[operand].varies);
  }
  return add(node);
}

Term Graph::whole_power(Term base, int power) {
  if (power == 1) return base;
  const Term part = whole_power(base, power % 2 == 0 ? power / 2 : power - 1);
  const Term result = add_operation(Op::multiply, part, power % 2 == 0 ? part : base);
  powers_.try_emplace(result.id, base.id, power);
  return result;
}

std::optional<Term> Graph::folded(Op op, Term a, Term b) {
  if (a.node().op != Op::exact || (b.graph != nullptr && b.node().op != Op::exact)) return {};
  const double x = a.node().value;
  const double y = b.graph != nullptr ? b.node().value : 0;
  const bool is_power_of_two = std::abs(FloatExp(x).mantissa) == 1;
  const double result = op == Op::negate                          ? -x
                        : op == Op::add && (x + y) - x == y       ? x + y
                        : op == Op::multiply                      ? x * y
                        : op == Op::norm                          ? x * x
                        : op == Op::reciprocal && is_power_of_two ? 1 / x
                        : op == Op::is_negative                   ? x < 0
                        : op == Op::is_not_negative               ? x >= 0
                                                                  : NAN;
  return fits_a_float(result) ? std::optional(exact(result)) : std::nullopt;
}

std::optional<Term> Graph::simplified_product(Term a, Term b) {
  for (const auto& [x, y] : {std::pair(a, b), std::pair(b, a)}) {
    if (x.is(0) || x.is(1)) return x.is(0) ? x : y;
    if (x.is(-1)) return -y;
    // Signs and quarter turns move outward, where they cost nothing and hide no common term.
    if (x.node().op == Op::negate || x.node().op == Op::times_i)
      return apply(x.node().op, x.operand(0) * y);
    if (x.node().kind == Kind::truth && is_constant(x) && !is_constant(y))
      return choose(x, y, exact(0));
  }
  const auto power_of = [&](Term x) {
    return powers_.contains(x.id) ? powers_.at(x.id) : std::pair(x.id, 1);
  };
  const auto [base, power] = power_of(a);
  if (base != power_of(b).first || power + power_of(b).second > 64) return {};
  return whole_power({this, base}, power + power_of(b).second);
}

std::optional<Term> Graph::simplified(Op op, Term a, Term b, Term c) {
  const Op inner = a.node().op;
  switch (op) {
    case Op::negate:
      if (inner == Op::negate) return a.operand(0);
      break;
    case Op::times_i:
      if (a.is(0)) return a;
      if (inner == Op::times_i) return -a.operand(0);
      if (inner == Op::negate) return -times_i(a.operand(0));
      break;
    case Op::conjugate:
    case Op::real_part:
      if (a.is_real()) return a;
      if (inner == Op::negate) return -apply(op, a.operand(0));
      if (inner == Op::times_i && a.operand(0).is_real())
        return op == Op::conjugate ? -a : exact(0);
      break;
    case Op::add:
      if (a.is(0) || b.is(0)) return a.is(0) ? b : a;
      break;
    case Op::multiply:
      return simplified_product(a, b);
    case Op::choose:
      if (b == c || a.is(1) || a.is(0)) return a.is(0) ? c : b;
      if (is_constant(a) && !(is_constant(b) && is_constant(c)))
        return constant_value(a) == 0.0 ? c : b;
      break;
    default:
      break;
  }
  return {};
}

Term Graph::make(Op op, Term a, Term b, Term c) {
  if (const auto result = folded(op, a, b)) return *result;
  if (const auto result = simplified(op, a, b, c)) return *result;
  return add_operation(op, a, b, c);
}

std::vector<int> Graph::needed_by(std::span<const int> roots,
                                  const std::function<bool(int)>& is_leaf) const {
  std::vector<bool> needed(nodes_.size());
  for (const int root : roots) needed[root] = true;
  std::vector<int> result;
  for (int id = size() - 1; id >= 0; --id) {
    if (!needed[id]) continue;
    result.push_back(id);
    if (is_leaf && is_leaf(id)) continue;
    for (const int operand : nodes_[id].operands) {
      if (operand >= 0) needed[operand] = true;
    }
  }
  std::ranges::reverse(result);
  return result;
}

std::vector<Term> Graph::copy(const Graph& from, std::span<const int> roots,
                              const std::function<std::optional<Term>(int)>& replace) {
  std::vector<Term> copies(from.size());
  const auto is_replaced = [&](int id) {
    copies[id] = replace(id).value_or(Term());
    return copies[id].graph != nullptr;
  };
  for (const int id : from.needed_by(roots, is_replaced)) {
    if (copies[id].graph != nullptr) continue;
    Node node = from[id];
    if (node.op == Op::given) {
      // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `from` may be this graph
      const Given value = from.given(node.index);
      copies[id] = node.kind == Kind::complex ? parameter(value) : number(value.re);
      continue;
    }
    const auto operand = [&](int which) {
      return node.operands.at(which) < 0 ? Term() : copies[node.operands.at(which)];
    };
    copies[id] =
        node.operands[0] < 0 ? add(node) : make(node.op, operand(0), operand(1), operand(2));
  }
  std::vector<Term> result;
  result.reserve(roots.size());
  for (const int root : roots) result.push_back(copies[root]);
  return result;
}

}  // namespace mscope::typed
