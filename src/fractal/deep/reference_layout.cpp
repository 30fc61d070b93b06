#include "fractal/deep/reference_layout.h"

namespace mscope::typed {

namespace {

Term companion_of(Term value) {
  // clang-format off
  switch (value.node().op) {
    case Op::choose: return value.operand(1) - value.operand(2);
    case Op::exp: return value;
    case Op::sinh: return apply(Op::cosh, value.operand(0));
    case Op::cosh: return apply(Op::sinh, value.operand(0));
    case Op::tanh: return 1 - value * value;
    case Op::log: case Op::square_root: return imaginary_part(value.operand(0));
    default: return {};
  }
  // clang-format on
}

}  // namespace

ReferenceLayout::ReferenceLayout(const Recurrence& recurrence)
    : derived(recurrence), active(active_variables(recurrence)), bailouts(bailouts_of(recurrence)) {
  Graph& graph = derived.graph;
  std::array roots{derived.starts(), derived.results()};
  const auto add_slopes = [&](Table table, const std::vector<Slope>& slopes) {
    for (const Slope& slope : slopes)
      roots.at(table).insert(
          roots.at(table).end(),
          {slope.along_re, slope.along_im < 0 ? slope.along_re : slope.along_im});
  };
  add_slopes(start_table, derived.by_pixel);
  for (const auto& row : derived.jacobian) add_slopes(step_table, row);
  for (const auto& row : derived.of_bailouts) add_slopes(step_table, row);
  for (const auto& variable : derived.variables) roots[step_table].push_back(variable.value);

  const auto is_constant = [&](int id) { return graph[id].varies == Varies::never; };
  std::map<int, int> found;
  for (const Table table : {start_table, step_table}) {
    // A companion may need one of its own.
    for (size_t known = 0; known != roots.at(table).size();) {
      known = roots.at(table).size();
      nodes.at(table) = graph.needed_by(roots.at(table), is_constant);
      for (const int id : nodes.at(table)) {
        const int companion =
            is_constant(id) || found.contains(id) ? -1 : companion_of({&graph, id}).id;
        if (companion >= 0) roots.at(table).push_back(found[id] = companion);
      }
    }
  }
  companions.resize(graph.size(), -1);
  for (const auto& [id, companion] : found) companions[id] = companion;
  for (const Table table : {start_table, step_table}) {
    entries_.at(table).resize(graph.size(), -1);
    for (int next = shift(active.size()); const int id : nodes.at(table))
      entries_.at(table)[id] = next++;
  }
}

int ReferenceLayout::skip_slope(size_t of, size_t by) const {
  return quantity(bailouts.size()) + static_cast<int>(2 * (of * active.size() + by));
}

int ReferenceLayout::width(Table table) const {
  if (table == skip_table) return skip_slope(active.size(), 0);
  return shift(active.size()) + static_cast<int>(nodes.at(table).size());
}

}  // namespace mscope::typed
