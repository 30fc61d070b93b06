#pragma once

#include "fractal/graph/graph.h"

namespace mscope::typed {

/// What is iterated: variables with their first values and their next ones, and a test. All the
/// numbers here are nodes of the graph.
struct Recurrence {
  struct Variable {
    int value, start, next;

    /// Such a variable holds a value that differs from pixel to pixel, like c.
    bool is_fixed() const { return next == value; }
    bool operator==(const Variable&) const = default;
  };

  Graph graph;
  std::vector<Variable> variables;  ///< The first is z.
  int test = -1;                    ///< 1 if the pixel goes on after the step.

  std::vector<int> starts() const;
  /// The variables' next values, and last the test.
  std::vector<int> results() const;
  bool reads(Input input) const;
  bool has_fixed_variable() const;

  bool operator==(const Recurrence&) const = default;
};

/// The recurrence for one picture. `inputs` replace those that are the same for every pixel. In a
/// Julia set, the constant takes the place of the pixel, and z starts at the pixel.
///
/// Variables that neither z nor the test needs are dropped. Each value that the step takes from the
/// pixel becomes a fixed variable, so that the step depends on the variables alone.
Recurrence bound(const Recurrence& written, const std::map<Input, Given>& inputs,
                 const std::optional<Given>& julia);

/// One of the comparisons in a test that can end a pixel, such as |z| <= 4. It asks for the sign of
/// quantity + offset.
struct Bailout {
  int quantity;
  int offset;  ///< The same for every pixel and step, or -1 if there is none.
  bool holds_below;
};

/// The first few, which are what smooth counts are made from.
std::vector<Bailout> bailouts_of(const Recurrence& recurrence);

/// For each variable, whether it changes and z's later values depend on it. One that only the test
/// reads is not active.
std::vector<bool> active_variables(const Recurrence& recurrence);

}  // namespace mscope::typed
