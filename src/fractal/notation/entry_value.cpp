#include "fractal/notation/entry_value.h"

#include "fractal/graph/exact_run.h"

namespace mscope::typed {

namespace {

bool never_varies(Term a) { return a.node().varies == Varies::never; }

Term opposite(Term truth) { return choose(truth, truth.graph->exact(0), truth.graph->exact(1)); }

Term is_negative(Term a) { return apply(Op::is_negative, real_part(a)); }

/// A number that is real leaves the other's zero as it is.
EntryValue plus_real(const EntryValue& a, double real) { return {a.term + real, a.minus_zero}; }

EntryValue reciprocal(const EntryValue& a) {
  return {apply(Op::reciprocal, a.term), opposite(a.minus_zero)};
}

/// For a function whose cut is the negative real axis. A mirror image takes the cut's other side.
Term beside_cut(Op op, const EntryValue& a) {
  if (a.minus_zero.is(0) || constant_value(a.minus_zero) == 0.0) return apply(op, a.term);
  return apply(Op::conjugate, apply(op, apply(Op::conjugate, a.term)));
}

Term unless_zero(Term test, Term value) {
  const Term zero = test.graph->exact(0);
  return choose(is_less(zero, apply(Op::norm, test)), value, zero);
}

Term root(const EntryValue& a) { return beside_cut(Op::square_root, a); }

Term inverse_cosh(const EntryValue& a) {
  return apply(Op::log, a.term + root(plus_real(a * a, -1)));
}

}  // namespace

EntryValue operator-(const EntryValue& a) { return {-a.term, opposite(a.minus_zero)}; }

EntryValue operator+(const EntryValue& a, const EntryValue& b) {
  return {a.term + b.term, a.minus_zero * b.minus_zero};
}

// The imaginary part is a.re b.im + a.im b.re, which is -0 only if both terms are.
EntryValue operator*(const EntryValue& a, const EntryValue& b) {
  if (!never_varies(a.term) && !never_varies(b.term)) return a.term * b.term;
  // Only a negative product meets the cut, so a factor that varies has the constant's other sign.
  const Term a_is_negative =
      never_varies(a.term) ? is_negative(a.term) : opposite(is_negative(b.term));
  const Term b_is_negative = never_varies(b.term) ? is_negative(b.term) : opposite(a_is_negative);
  return {a.term * b.term, choose(a_is_negative, opposite(b.minus_zero), b.minus_zero) *
                               choose(b_is_negative, opposite(a.minus_zero), a.minus_zero)};
}

EntryValue operator/(const EntryValue& a, const EntryValue& b) { return a * reciprocal(b); }

EntryValue choose(Term condition, const EntryValue& a, const EntryValue& b) {
  return {choose(condition, a.term, b.term), never_varies(condition)
                                                 ? choose(condition, a.minus_zero, b.minus_zero)
                                                 : a.minus_zero * b.minus_zero};
}

EntryValue power(const EntryValue& base, const EntryValue& exponent) {
  const Node node = exponent.term.node();
  const bool is_whole = node.op == Op::exact && node.value == std::round(node.value);
  const bool is_mirrored = !is_whole && constant_value(base.minus_zero) != 0.0;
  const auto mirrored = [&](Term a) { return is_mirrored ? apply(Op::conjugate, a) : a; };
  const Term result = mirrored(power(mirrored(base.term), mirrored(exponent.term)));
  // DOS Fractint takes the literal powers 0 and -1 for 1 and a reciprocal.
  const bool gives_zero =
      never_varies(exponent.term) && constant_value(exponent.term).real() > 0.001;
  return gives_zero || exponent.term.is(0) || exponent.term.is(-1) ? result
                                                                   : unless_zero(base.term, result);
}

EntryValue call(const Function& function, const EntryValue& argument) {
  const std::string_view name = function.name;
  const Term z = argument.term;
  if (name == "ident") return argument;
  if (name == "conj") return {function.of(z), opposite(argument.minus_zero)};
  if (name == "recip") return reciprocal(argument);
  if (name == "sqrt") return root(argument);
  if (name == "log") return unless_zero(z, beside_cut(Op::log, argument));
  if (name == "asin")
    return -times_i(apply(Op::log, times_i(z) + root(plus_real(-(argument * argument), 1))));
  if (name == "acos") return -times_i(inverse_cosh(argument));
  if (name == "acosh") return inverse_cosh(argument);
  if (name == "atanh") return apply(Op::log, (z + 1) / (1 - z)) * 0.5;
  return function.of(z);
}

}  // namespace mscope::typed
