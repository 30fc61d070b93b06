#pragma once

#include "fractal/graph/exact_run.h"

namespace mscope::typed {

/// Evaluates terms of a one-line formula at any z and c, with `prev` at 0.
class Probe {
 public:
  using Point = std::complex<double>;

  /// Two values of c that are special to no formula.
  static constexpr std::array<Point, 2> usual_cs{Point(0.359375, 0.640625),
                                                 Point(-0.828125, 0.203125)};

  explicit Probe(const std::vector<Term>& terms);

  /// The value of the first term. value() then gives the others.
  ComplexExp at(Point z, Point c);
  Point value(size_t term) const { return run_.watched(term).to_double(); }

 private:
  ExactRun run_;
};

}  // namespace mscope::typed
