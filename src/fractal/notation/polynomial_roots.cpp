#include "fractal/notation/polynomial_roots.h"

#include "fractal/graph/functions.h"
#include "fractal/notation/probe.h"

namespace mscope::typed {

namespace {

constexpr int max_degree = 40;
constexpr size_t max_factor_nodes = 200;

/// The coefficient of each power of z.
using Polynomial = std::map<int, Term>;

Polynomial plus(Polynomial a, const Polynomial& b) {
  for (const auto& [degree, coefficient] : b) {
    const auto [place, is_new] = a.try_emplace(degree, coefficient);
    if (!is_new) place->second = place->second + coefficient;
  }
  return a;
}

Polynomial times(const Polynomial& a, const Polynomial& b) {
  Polynomial product;
  for (const auto& [m, x] : a) {
    for (const auto& [n, y] : b) product = plus(std::move(product), {{m + n, x * y}});
  }
  return product;
}

std::optional<Polynomial> numerator_of(Term factor) {
  Graph& graph = *factor.graph;
  const Polynomial one{{0, graph.exact(1)}};
  const auto lacks_z = [&](int id) { return graph[id].varies != Varies::by_step; };
  const std::vector<int> ids = graph.needed_by({&factor.id, 1}, lacks_z);
  if (ids.size() > max_factor_nodes) return {};
  std::map<int, std::pair<Polynomial, Polynomial>> quotients{{-1, {}}};
  for (const int id : ids) {
    const Node node = graph[id];
    auto& own = quotients[id];
    if (lacks_z(id) || node.op == Op::variable) {
      own = {lacks_z(id) ? Polynomial{{0, {&graph, id}}}
                         : Polynomial{{1, graph.exact(1 - node.index)}},
             one};
      continue;
    }
    const auto& [p, q] = quotients.at(node.operands[0]);
    const auto& [r, s] = quotients.at(node.operands[1]);
    if (node.op == Op::negate || node.op == Op::times_i) {
      own = {times(p, {{0, apply(node.op, graph.exact(1))}}), q};
    } else if (node.op == Op::add) {
      own = {plus(times(p, s), times(r, q)), times(q, s)};
    } else if (node.op == Op::multiply || node.op == Op::reciprocal) {
      own = node.op == Op::multiply ? std::pair(times(p, r), times(q, s)) : std::pair(q, p);
    } else {
      return {};
    }
    if (std::max(own.first.rbegin()->first, own.second.rbegin()->first) > max_degree ||
        graph.size() > Graph::max_nodes / 2) {
      return {};
    }
  }
  return quotients.at(factor.id).first;
}

void add_roots(Polynomial polynomial, std::vector<Term>& roots) {
  std::erase_if(polynomial, [](const auto& term) {
    return Probe({term.second}).at(0, Probe::usual_cs[0]).abs() < 1e-25;
  });
  if (polynomial.size() < 2 || polynomial.size() > 3) return;
  const auto [lowest, c] = *polynomial.begin();
  const auto [middle, b] = *std::next(polynomial.begin());
  const auto [highest, a] = *polynomial.rbegin();
  const Term root_of_power = a.graph->exact(1) / a.graph->exact(middle - lowest);
  if (polynomial.size() == 2) {
    roots.push_back(power(-c / a, root_of_power));
  } else if (highest - middle == middle - lowest) {
    const Term spread = apply(Op::square_root, b * b - a * c * 4);
    for (const Term sum : {spread - b, -spread - b})
      roots.push_back(power(sum / (a * 2), root_of_power));
  }
}

}  // namespace

std::vector<Term> closed_form_roots(Term product) {
  constexpr size_t most_factors = 32;
  std::vector<Term> roots;
  std::vector<Term> factors{product};
  for (size_t k = 0; k < std::min(factors.size(), most_factors); ++k) {
    const Term factor = factors[k];
    const Op op = factor.node().op;
    if (op == Op::multiply || op == Op::negate || op == Op::times_i) {
      factors.push_back(factor.operand(0));
      if (op == Op::multiply) factors.push_back(factor.operand(1));
    } else if (const auto numerator = numerator_of(factor)) {
      add_roots(*numerator, roots);
    }
  }
  return roots;
}

}  // namespace mscope::typed
