#pragma once

#include "fractal/deep/reference_layout.h"
#include "numbers/matrix_exp.h"

namespace mscope::typed {

/// A slope's value in a row of the start or step table.
MatrixExp matrix_of(const Slope& slope, const ReferenceLayout& layout, Table table,
                    std::span<const ComplexExp> row);

/// Finds how far a pixel may be from the reference in one step. It bounds each node's change by
/// L s + Q s^2, where s is the largest difference of a variable.
class StepBounds {
 public:
  StepBounds(const ReferenceLayout& layout, Table table);

  /// From the nodes' values in a row, fills its gain, bend, quick_from, split_from and skip limits.
  void fill(std::span<ComplexExp> row);

 private:
  struct Bound {
    FloatExp linear, square;
    FloatExp of_active;  ///< The part of `linear` that comes from the active variables.
  };

  ComplexExp value(int id) const { return row_[layout_.entry(table_, id)]; }
  FloatExp size(int id) const;
  void mark_taken_arms();
  Bound bound_of(int id);
  /// Lowers the radius until the node's change is less than `allowed`.
  void confine(int id, FloatExp allowed);
  void confine_to_side_of_cut(int id);

  const ReferenceLayout& layout_;
  const Graph& graph_;
  const Table table_;
  std::vector<int> roots_, nodes_;
  std::vector<bool> taken_;
  std::vector<Bound> bounds_;
  std::span<const ComplexExp> row_;
  FloatExp radius_;
  bool cancels_ = false;
};

}  // namespace mscope::typed
