#pragma once

#include "fractal/graph/functions.h"

namespace mscope::typed {

/// A value in Fractint's language.
///
/// Fractint computes with signed zeros, so a negative real number has the angle -pi or pi according
/// to how it came about: (-x)^0.5 is -i when x is 1. Thousands of published views depend on that.
/// The graph has no signed zeros, so the reader follows the sign itself. That is exact for
/// constants, and for the negations and sums of other values.
struct EntryValue {
  EntryValue() = default;
  /// With the usual sign.
  EntryValue(Term value) : term(value), minus_zero(value.graph->exact(0)) {}
  EntryValue(Term value, Term sign) : term(value), minus_zero(sign) {}

  Term term;
  Term minus_zero;  ///< A constant, which is 1 if an imaginary part of 0 would be -0.
};

EntryValue operator-(const EntryValue& a);
EntryValue operator+(const EntryValue& a, const EntryValue& b);
EntryValue operator*(const EntryValue& a, const EntryValue& b);
EntryValue operator/(const EntryValue& a, const EntryValue& b);
EntryValue choose(Term condition, const EntryValue& a, const EntryValue& b);

/// As in Fractint, 0 to any power is 0.
EntryValue power(const EntryValue& base, const EntryValue& exponent);

/// The function as Fractint has it. log(0) is 0, and inverse functions have branches of their own.
EntryValue call(const Function& function, const EntryValue& argument);

}  // namespace mscope::typed
