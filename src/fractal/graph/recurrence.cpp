#include "fractal/graph/recurrence.h"

#include <algorithm>

namespace mscope::typed {

namespace {

constexpr size_t max_bailouts = 4;

/// For each variable, whether the roots depend on it, in this step or through earlier ones.
std::vector<bool> variables_behind(const Recurrence& recurrence, std::vector<int> roots) {
  std::vector<bool> found(recurrence.variables.size());
  for (size_t known = 0; known != roots.size();) {
    known = roots.size();
    for (const int id : recurrence.graph.needed_by(roots)) {
      const Node& node = recurrence.graph[id];
      if (node.op != Op::variable || found[node.index]) continue;
      found[node.index] = true;
      roots.push_back(recurrence.variables[node.index].next);
    }
  }
  return found;
}

Recurrence with_inputs(const Recurrence& written, const std::map<Input, Given>& inputs,
                       const std::optional<Given>& julia) {
  Recurrence result;
  Graph& graph = result.graph;
  std::vector<int> roots = written.results();
  for (const auto& variable : written.variables)
    roots.insert(roots.end(), {variable.value, variable.start});
  const std::vector<Term> copies =
      graph.copy(written.graph, roots, [&](int id) -> std::optional<Term> {
        if (written.graph[id].op != Op::input) return {};
        const auto input = static_cast<Input>(written.graph[id].index);
        if (input == Input::pixel && julia) return graph.parameter(*julia);
        if (inputs.contains(input)) return graph.parameter(inputs.at(input));
        return {};
      });
  const size_t count = written.variables.size();
  result.test = copies[count].id;
  for (size_t k = 0; k < count; ++k) {
    result.variables.push_back(
        {copies[count + 1 + 2 * k].id, copies[count + 2 + 2 * k].id, copies[k].id});
  }
  if (julia) result.variables.front().start = graph.input(Input::pixel).id;
  return result;
}

}  // namespace

std::vector<int> Recurrence::starts() const {
  std::vector<int> nodes(variables.size());
  std::ranges::transform(variables, nodes.begin(), &Variable::start);
  return nodes;
}

std::vector<int> Recurrence::results() const {
  std::vector<int> nodes(variables.size() + 1, test);
  std::ranges::transform(variables, nodes.begin(), &Variable::next);
  return nodes;
}

bool Recurrence::reads(Input input) const {
  return std::ranges::any_of(graph.needed_by(starts()), [&](int id) {
    return graph[id].op == Op::input && graph[id].index == static_cast<int>(input);
  });
}

bool Recurrence::has_fixed_variable() const {
  return std::ranges::any_of(std::span(variables).subspan(1), &Variable::is_fixed);
}

Recurrence bound(const Recurrence& written, const std::map<Input, Given>& inputs,
                 const std::optional<Given>& julia) {
  const Recurrence whole = with_inputs(written, inputs, julia);
  std::vector<bool> kept = variables_behind(whole, {whole.test, whole.variables.front().next});
  kept.front() = true;

  Recurrence result;
  Graph& graph = result.graph;
  std::map<int, Term> variable_for;
  std::vector<int> starts, results;
  const auto add_variable = [&](int id, int start, Kind kind) {
    const Term value = graph.variable(static_cast<int>(starts.size()), kind);
    starts.push_back(start);
    result.variables.push_back({value.id, -1, value.id});
    return variable_for[id] = value;
  };
  for (size_t k = 0; k < kept.size(); ++k) {
    if (!kept[k]) continue;
    add_variable(whole.variables[k].value, whole.variables[k].start, Kind::complex);
    results.push_back(whole.variables[k].next);
  }
  results.push_back(whole.test);
  const std::vector<Term> next =
      graph.copy(whole.graph, results, [&](int id) -> std::optional<Term> {
        if (variable_for.contains(id)) return variable_for.at(id);
        if (whole.graph[id].varies != Varies::by_pixel) return {};
        return add_variable(id, id, whole.graph[id].kind);
      });
  const std::vector<Term> first =
      graph.copy(whole.graph, starts, [](int) { return std::optional<Term>(); });
  result.test = next.back().id;
  for (size_t k = 0; k < first.size(); ++k) {
    result.variables[k].start = first[k].id;
    if (k + 1 < next.size()) result.variables[k].next = next[k].id;
  }
  return result;
}

std::vector<Bailout> bailouts_of(const Recurrence& recurrence) {
  const Graph& graph = recurrence.graph;
  const auto is_constant = [&](int id) { return graph[id].varies == Varies::never; };
  std::vector<Bailout> bailouts;
  std::vector<bool> decides(graph.size());
  decides[recurrence.test] = true;
  for (int id = recurrence.test; id >= 0 && bailouts.size() < max_bailouts; --id) {
    if (!decides[id] || is_constant(id)) continue;
    const Node& node = graph[id];
    const auto [a, b, c] = node.operands;
    if (node.op == Op::multiply) {
      decides[a] = decides[b] = true;
    } else if (node.op == Op::choose) {
      // With a constant arm, the choice is an "and" or an "or". Otherwise it only picks a test.
      decides[b] = decides[c] = true;
      if (is_constant(b) || is_constant(c)) decides[a] = true;
    } else if (node.op == Op::is_negative || node.op == Op::is_not_negative) {
      Bailout& bailout = bailouts.emplace_back(Bailout{a, -1, node.op == Op::is_negative});
      const auto [x, y, none] = graph[a].operands;
      if (graph[a].op == Op::add && (is_constant(x) || is_constant(y)))
        std::tie(bailout.quantity, bailout.offset) =
            is_constant(x) ? std::pair(y, x) : std::pair(x, y);
    }
  }
  return bailouts;
}

std::vector<bool> active_variables(const Recurrence& recurrence) {
  const auto moving_behind = [&](const std::vector<int>& roots) {
    std::vector<bool> active = variables_behind(recurrence, roots);
    for (size_t k = 0; k < active.size(); ++k)
      active[k] = active[k] && !recurrence.variables[k].is_fixed();
    return active;
  };
  const std::vector<bool> active = moving_behind({recurrence.variables.front().next});
  // Some formulas do all their work in other variables, and never change z.
  return std::ranges::count(active, true) > 0 ? active : moving_behind(recurrence.results());
}

}  // namespace mscope::typed
