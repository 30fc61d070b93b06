#pragma once

#include "fractal/graph/graph.h"
#include "fractal/program/number.h"

namespace mscope::typed {

/// Whether code gets the node's value as an argument. The host computes those once, in MPFR.
bool is_argument(const Node& node);

/// The code for one node that has operands, given `values` for the nodes before it.
Number value_of(const Graph& graph, int id, std::span<const Number> values);

/// Writes the code for a graph's values.
class Evaluation {
 public:
  /// `leaf` gives the value of each input, each variable and each node that `is_leaf`.
  Evaluation(const Graph& graph, std::function<Number(int)> leaf,
             bool (*is_leaf)(const Node&) = is_argument)
      : graph_(graph),
        leaf_(std::move(leaf)),
        is_leaf_(is_leaf),
        values_(graph.size()),
        known_(graph.size()) {}

  Number operator()(int id);

 private:
  const Graph& graph_;
  std::function<Number(int)> leaf_;
  bool (*is_leaf_)(const Node&);
  std::vector<Number> values_;
  std::vector<bool> known_;
};

}  // namespace mscope::typed
