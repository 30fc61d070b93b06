#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "fractal/deep/reference_layout.h"

namespace mscope::typed {

/// A typed formula as one picture sees it, and what has been derived from it so far. Any number of
/// threads may use it.
class BoundFormula {
 public:
  /// Equal recurrences share one while they are in recent use, so a moving view derives nothing.
  static std::shared_ptr<const BoundFormula> of(Recurrence recurrence);

  explicit BoundFormula(Recurrence of) : recurrence(std::move(of)) {}

  /// These last as long as this does. They throw InputError if the derivatives are too large.
  const ReferenceLayout& layout() const;
  const PixelProgram& program(const ProgramKind& kind) const;

  const Recurrence recurrence;

 private:
  mutable std::recursive_mutex mutex_;
  mutable std::optional<ReferenceLayout> layout_;
  mutable std::list<PixelProgram> programs_;
};

}  // namespace mscope::typed
