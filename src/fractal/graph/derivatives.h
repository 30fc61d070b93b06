#pragma once

#include "fractal/graph/recurrence.h"

namespace mscope::typed {

/// The derivatives of `roots` as `leaf` moves along `direction`, by the chain rule. A jump, as at a
/// branch, adds nothing.
std::vector<Term> derivatives(std::span<const int> roots, Term leaf, Term direction);
Term derivative(Term of, Term leaf);

/// Whether the roots are holomorphic wherever they are continuous.
bool is_conformal(const Graph& graph, std::span<const int> roots);

/// The nodes that say how a value moves with another one's real and imaginary parts.
struct Slope {
  int along_re;
  int along_im;  ///< -1 if it is i times the first.
};

/// A recurrence whose graph also holds its derivatives.
struct Derived : Recurrence {
  explicit Derived(const Recurrence& recurrence);

  std::vector<Slope> by_pixel;                  ///< Of each variable's start.
  std::vector<std::vector<Slope>> jacobian;     ///< Of each next value, by each variable.
  std::vector<std::vector<Slope>> of_bailouts;  ///< Of each quantity, by each variable.
  int first_derived_node;                       ///< Those before it are the recurrence's own.
  bool has_conformal_step = false;
  bool conformal = false;  ///< The start is too, so one derivative by the pixel gives both.
};

}  // namespace mscope::typed
