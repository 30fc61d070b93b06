#include "fractal/graph/functions.h"

namespace mscope::typed {

namespace {

constexpr int max_whole_power = 1024;

template <Op op>
Term basic(Term z) {
  return apply(op, z);
}

template <Term (*of_real)(Term)>
Term each_part(Term z) {
  return z.is_real() ? of_real(z) : of_real(real_part(z)) + times_i(of_real(imaginary_part(z)));
}

Term absolute_of_real(Term x) {
  return x.node().kind >= Kind::non_negative ? x : choose(apply(Op::is_negative, x), -x, x);
}
Term ceiling_of_real(Term x) { return -floor_of_real(-x); }
Term rounded_real(Term x) { return floor_of_real(x + 0.5); }
Term truncated_real(Term x) {
  return choose(apply(Op::is_negative, x), ceiling_of_real(x), floor_of_real(x));
}

Term root(Term z) { return apply(Op::square_root, z); }
Term logarithm(Term z) { return apply(Op::log, z); }
Term sine(Term z) { return -times_i(apply(Op::sinh, times_i(z))); }
Term cosine(Term z) { return apply(Op::cosh, times_i(z)); }
Term tangent(Term z) { return -times_i(apply(Op::tanh, times_i(z))); }
Term cotangent(Term z) { return apply(Op::reciprocal, tangent(z)); }
Term hyperbolic_cotangent(Term z) { return apply(Op::reciprocal, apply(Op::tanh, z)); }
Term inverse_sine(Term z) { return -times_i(logarithm(times_i(z) + root(1 - z * z))); }
Term inverse_tanh(Term z) { return (logarithm(z + 1) - logarithm(1 - z)) * 0.5; }

constexpr auto function_table = std::to_array<Function>({
    {"sin", sine},
    {"cos", cosine},
    {"tan", tangent},
    {"cotan", cotangent},
    {"cot", cotangent},
    {"sinh", basic<Op::sinh>},
    {"cosh", basic<Op::cosh>},
    {"tanh", basic<Op::tanh>},
    {"cotanh", hyperbolic_cotangent},
    {"coth", hyperbolic_cotangent},
    {"cosxx", [](Term z) { return apply(Op::conjugate, cosine(z)); }},
    {"asin", inverse_sine},
    {"acos", [](Term z) { return z.graph->pi() * 0.5 - inverse_sine(z); }},
    {"atan", [](Term z) { return -times_i(inverse_tanh(times_i(z))); }},
    {"asinh", [](Term z) { return logarithm(z + root(z * z + 1)); }},
    {"acosh", [](Term z) { return logarithm(z + root(z + 1) * root(z + -1)); }},
    {"atanh", inverse_tanh},
    {"exp", basic<Op::exp>},
    {"log", logarithm},
    {"ln", logarithm},
    {"sqrt", root},
    {"sqr", [](Term z) { return z * z; }},
    {"recip", basic<Op::reciprocal>},
    {"conj", basic<Op::conjugate>},
    {"real", real_part},
    {"re", real_part},
    {"imag", imaginary_part},
    {"im", imaginary_part},
    {"flip", [](Term z) { return times_i(apply(Op::conjugate, z)); }},
    {"abs", folded},
    {"cabs", modulus},
    {"arg", [](Term z) { return imaginary_part(logarithm(z)); }},
    {"floor", each_part<floor_of_real>},
    {"ceil", each_part<ceiling_of_real>},
    {"trunc", each_part<truncated_real>},
    {"round", each_part<rounded_real>},
    {"ident", [](Term z) { return z; }},
    {"zero", [](Term z) { return z.graph->exact(0); }},
    {"one", [](Term z) { return z.graph->exact(1); }},
});

}  // namespace

std::span<const Function> functions() { return function_table; }

const Function* find_function(std::string_view name) {
  const auto found = std::ranges::find(function_table, name, &Function::name);
  return found == function_table.end() ? nullptr : &*found;
}

Term power(Term base, Term exponent) {
  const double value = exponent.node().op == Op::exact ? exponent.node().value : NAN;
  if (value == 0) return base.graph->exact(1);
  if (value == 0.5) return root(base);
  if (base.node().op == Op::exp && base.operand(0).is_real())
    return apply(Op::exp, exponent * base.operand(0));
  if (value != std::round(value) || std::abs(value) > max_whole_power)
    return apply(Op::exp, exponent * logarithm(base));
  return base.graph->whole_power(value > 0 ? base : apply(Op::reciprocal, base),
                                 static_cast<int>(std::abs(value)));
}

Term modulus(Term z) { return z.is_real() ? absolute_of_real(z) : root(apply(Op::norm, z)); }

Term folded(Term z) { return each_part<absolute_of_real>(z); }

// The distance to the nearest whole number is a value of its own, which perturbation keeps in full.
Term floor_of_real(Term x) {
  const Term nearest = apply(Op::nearest_whole, x);
  return nearest - is_less(x, nearest);
}

Term is_less(Term a, Term b) { return apply(Op::is_negative, real_part(a) - real_part(b)); }
Term is_at_most(Term a, Term b) { return apply(Op::is_not_negative, real_part(b) - real_part(a)); }
Term is_equal(Term a, Term b) { return is_at_most(a, b) * is_at_most(b, a); }

Term is_true(Term a) {
  if (a.node().kind == Kind::truth) return a;
  const Term zero = a.graph->exact(0);
  return choose(is_less(zero, a), a.graph->exact(1), is_less(a, zero));
}

}  // namespace mscope::typed
