#pragma once

#include "fractal/graph/recurrence.h"
#include "fractal/program/observers.h"

namespace mscope::typed {

/// Makes the count's fraction and the distance from a test's own comparisons. The fraction is how
/// far through the last step a compared quantity passed its bound. That is continuous from band to
/// band for any degree and any bound, and for orbits that converge as well as those that escape.
class Smoothing {
 public:
  Smoothing(std::vector<Bailout> of_test, bool with_distance, Slots& slots);

  void start(Code& code) const;
  /// `slope` holds the quantity's derivatives by the pixel's column and row, each over the
  /// quantity.
  void see(Code& code, size_t bailout, const Real& quantity, const Number& slope = {}) const;
  /// `offset` gives the value of Bailout::offset.
  void finish(Code& code, const std::function<Real(int)>& offset, Outcome& outcome) const;

  const std::vector<Bailout> bailouts;

 private:
  struct Kept {
    int latest, before;
    NumberSlot slope;
  };

  bool with_distance_;
  std::vector<Kept> kept_;
};

}  // namespace mscope::typed
