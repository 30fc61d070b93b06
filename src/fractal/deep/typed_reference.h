#pragma once

#include <stop_token>

#include "base/progress.h"
#include "fractal/program/bound_formula.h"

namespace mscope::typed {

/// All that a reference depends on.
struct ReferencePlan {
  std::shared_ptr<const BoundFormula> formula;
  Decimal re, im;
  int64_t bits = 0;
  int64_t limit = 0;
  /// The half-width of the narrowest view that it must serve. An orbit ends where it has come
  /// nearer to an earlier point than the pixels of such a view are to it.
  FloatExp reach;
};

/// The orbit of one point of a typed formula, those of the critical points that it passes, and
/// their skips. It never changes, so engines share it.
class TypedReference {
 public:
  template <class T>
  using Tables = std::array<std::vector<T>, table_count>;

  /// Throws Cancelled. With `uses_disk`, a costly one is kept between runs.
  TypedReference(ReferencePlan from, bool uses_disk, const Progress& progress,
                 const std::stop_token& stop);

  int64_t steps() const;
  /// Whether a reference for this limit would be just the same.
  bool is_as_for(int64_t limit) const {
    return limit == plan.limit || (!reached_limit_ && limit >= steps());
  }
  bool serves(int64_t limit) const { return limit <= plan.limit || !reached_limit_; }

  /// The columns that the program loads, row by row, in floats or doubles.
  template <class T>
  std::shared_ptr<const Tables<T>> tables_for(const PixelProgram& program) const;

  const ReferencePlan plan;

 private:
  Tables<ComplexExp> rows_;
  bool reached_limit_ = false;

  mutable std::mutex mutex_;
  mutable std::map<const PixelProgram*, std::shared_ptr<const void>> packed_;
};

}  // namespace mscope::typed
