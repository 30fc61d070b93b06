#pragma once

// A graph's values in MPFR, at any precision.

#include "fractal/graph/evaluation.h"
#include "fractal/graph/recurrence.h"
#include "numbers/big_float.h"

namespace mscope::typed {

/// Complex numbers, each as its real part and then its imaginary part.
using ExactValues = std::vector<BigFloat>;

/// Of nodes that never vary.
ExactValues constant_values(const Graph& graph, std::span<const int> nodes, int64_t bits);
std::complex<double> constant_value(Term term);

/// The constants that some code reads, in the order of its arguments.
struct Constants {
  int first_argument = 0;
  std::vector<int> nodes;

  Number of(Code& code, int id);
};

/// Interprets a routine.
class ExactRoutine {
 public:
  ExactRoutine() = default;
  ExactRoutine(Routine routine, int64_t bits);

  void run(const ExactValues& arguments, ExactValues& slots);

 private:
  Routine routine_;
  ExactValues results_;
};

/// One orbit of a bound recurrence.
class ExactRun {
 public:
  /// watched() gives the nodes that are listed here.
  ExactRun(const Recurrence& recurrence, int64_t bits, std::span<const int> watched_at_start = {},
           std::span<const int> watched_in_step = {});

  /// Begins at the pixel re + i im + offset, which has the column and row `screen`.
  void start(const Decimal& re, const Decimal& im, ComplexExp offset = {},
             std::complex<double> screen = 0);
  /// Returns whether the pixel goes on.
  bool step();

  /// A node's value in the last start() or step(), by its place in that list.
  ComplexExp watched(size_t index) const { return rounded(variable_count_ + index); }
  ComplexExp variable(size_t index) const { return rounded(index); }

  ExactValues variables() const;
  void set_variables(const ExactValues& values);
  /// A variable less its value in `other`, right to a double's precision however close they are.
  ComplexExp minus(const ExactValues& other, size_t index) const;

 private:
  ComplexExp rounded(size_t index) const;

  size_t variable_count_;
  ExactValues arguments_;
  ExactValues slots_;  // The variables, the watched values, and last the test.
  ExactRoutine start_, step_;
};

inline bool is_finite(ComplexExp z) { return std::isfinite(z.re + z.im); }

}  // namespace mscope::typed
