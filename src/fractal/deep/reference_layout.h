#pragma once

#include "fractal/graph/derivatives.h"
#include "fractal/program/pixel_program.h"

namespace mscope::typed {

/// What each row of a reference's tables holds. The host fills the rows, and the deep program reads
/// them. Every entry is a complex number with an exponent.
///
/// The start table has one row, and the step table one for each step of the reference's orbits:
/// the facts below, a shift for each variable, and then the reference's value of each node.
struct ReferenceLayout {
  enum Fact {
    gain,         ///< Bounds the terms that are summed in a new difference, for a difference of 1.
    bend,         ///< The same for the terms of the second order.
    quick_from,   ///< The least difference for which the quick step is accurate.
    split_from,   ///< The same for the split step.
    target,       ///< The row to rebase to.
    is_last,      ///< 1 at an orbit's end, where every pixel must rebase.
    single_skip,  ///< The row of the skip table that takes one step. The longer ones come before.
    longest_skip,
    skip_limit,  ///< The limits of the single skip.
    fixed_skip_limit,
    facts,
  };
  /// A row of the skip table has these, the bailouts' quantities in its last step, and its slopes.
  enum SkipFact {
    length,
    limit,        ///< The differences of the variables that change must be smaller than this,
    fixed_limit,  ///< and those of the fixed ones than this.
    last_z,
    skip_facts,
  };
  /// A skip is chosen from so many rows at a time, so the table ends with that many spare ones.
  static constexpr int skips_at_once = 4;

  explicit ReferenceLayout(const Recurrence& recurrence);

  /// The variable, less its value in the target row.
  static int shift(size_t variable) { return static_cast<int>(facts + variable); }
  int entry(Table table, int id) const { return entries_.at(table)[id]; }
  static int quantity(size_t bailout) { return static_cast<int>(skip_facts + bailout); }
  /// Along the real part. The slope along the imaginary part comes next.
  int skip_slope(size_t of, size_t by) const;
  int width(Table table) const;

  Derived derived;
  std::vector<bool> active;
  std::vector<Bailout> bailouts;
  /// The nodes of the start and step tables, in rising order.
  std::array<std::vector<int>, 2> nodes;
  /// For each node, another whose reference value its difference needs, or -1: the gap between the
  /// arms of a choice, the derivative of an exponential function, or what tells the side of a
  /// branch cut.
  std::vector<int> companions;

 private:
  std::array<std::vector<int>, 2> entries_;
};

}  // namespace mscope::typed
