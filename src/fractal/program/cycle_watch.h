#pragma once

#include <span>

#include "fractal/program/pixel_program.h"
#include "fractal/program/slots.h"

namespace mscope::typed {

/// Notices by Brent's method that a pixel's variables repeat, so that it will never end. They must
/// repeat to within rounding, since a test may wait for a change that is hardly larger.
class CycleWatch {
 public:
  CycleWatch(const ProgramKind& kind, size_t variables, Slots& slots);

  void count_steps(Code& code, const Real& steps) const;
  /// Returns whether the values are as they once were in the same `place`, which is not 0.
  Real repeats(Code& code, std::span<const Number> values, const Real& place) const;
  /// The steps after which they last came roughly back, or 0.
  Real period(Code& code) const { return code.state(period_); }

 private:
  ProgramKind kind_;
  std::vector<NumberSlot> saved_;
  int saved_place_, looks_, patience_;
  int age_, has_returned_, period_;
};

}  // namespace mscope::typed
