#include "engine/opencl/formula_source.h"

#include <fmt/format.h>

#include <functional>

#include "base/geometry.h"

namespace mscope {

namespace written {

/// The statements of one phase.
struct Code {
  std::string_view type;
  std::string text;
  int variables = 0;
};

/// An expression. Arithmetic on it computes nothing, but writes code. The compiler drops whatever
/// goes unused.
struct Number {
  Code* code;
  std::string text;
  /// A product stays in the expression that adds it to something, so that the compiler fuses them.
  bool is_product = false;

  Number variable(const std::string& expression) const {
    const std::string name = fmt::format("v{}", code->variables++);
    code->text += fmt::format("const {} {} = {}; ", code->type, name, expression);
    return {code, name};
  }
  std::string factor() const { return is_product ? variable(text).text : text; }

  Number operator+(const Number& b) const { return variable(text + " + " + b.text); }
  Number operator-(const Number& b) const { return variable(text + " - " + b.text); }
  Number operator-() const { return variable("-" + text); }
  Number operator*(const Number& b) const {
    const std::string first = factor();
    return {code, first + " * " + b.factor(), true};
  }
  Number operator*(float constant) const {
    return *this * Number{code, fmt::format("({})({:a}f)", code->type, constant)};
  }
};

static Number absolute(const Number& x) { return x.variable("fabs(" + x.text + ")"); }
static Number twice(const Number& x) { return x * 2.0F; }
static Number diffabs(const Number& value, const Number& delta) {
  return delta.variable("diffabs(" + value.text + ", " + delta.text + ")");
}
static Number flipped_by(const Number& x, const Number& sign) {
  return x.variable("flipped_by(" + x.text + ", " + sign.text + ")");
}

#define MS_INLINE inline
#include "fractal/formula/operations.inc"
#undef MS_INLINE

static std::string direct_step(const Phase& phase) {
  Code code{"type"};
  Number x{&code, "x"};
  Number y{&code, "y"};
  apply_operations(phase, x, y, [](const Number&, const Number&) {});
  x = x + Number{&code, "cx"};
  y = y + Number{&code, "cy"};
  return fmt::format("{{ {}x = {}; y = {}; }}", code.text, x.text, y.text);
}

/// The statements that set the real2 `name` to x + iy, plus the real2 `added` if there is one.
static std::string assignment(const Code& code, std::string_view name, const Number& x,
                              const Number& y, std::string_view added) {
  const auto sum = [&](const Number& part, std::string_view member) {
    return added.empty() ? part.text : fmt::format("{} + {}.{}", part.text, added, member);
  };
  return fmt::format("{{ {}{} = (real2)({}, {}); }}", code.text, name, sum(x, "x"), sum(y, "y"));
}

template <class N, class Visit>
static std::string tangent_step(const Phase& phase, Code& code, const N& x, const N& y,
                                const Visit& visit, std::string_view added) {
  Number tangent_x{&code, "tangent.x"};
  Number tangent_y{&code, "tangent.y"};
  apply_jacobian(phase, x, y, tangent_x, tangent_y, visit);
  return assignment(code, "tangent", tangent_x, tangent_y, added);
}

static std::string direct_tangent(const Phase& phase) {
  Code code{"real"};
  const auto visit = [](const Number&, const Number&) {};
  return tangent_step(phase, code, Number{&code, "z.x"}, Number{&code, "z.y"}, visit, "dc");
}

/// Moves the difference `z`, or else `tangent`. `value(index)` is the real4 that holds a reference
/// value, and then that value in units.
template <bool of_tangent, class Unit>
static std::string perturbed_step(const Phase& phase, Code& code, const Unit& unit,
                                  const std::function<std::string(size_t)>& value,
                                  std::string_view added) {
  using Part = Perturbed<Number, Number, Unit>;
  size_t index = 0;
  const auto take_value = [&](Part& x, Part& y) {
    const std::string name = fmt::format("value{}", index);
    code.text += fmt::format("const real4 {} = {}; ", name, value(index++));
    x = {{&code, name + ".x"}, {&code, name + ".z"}, x.delta, unit};
    y = {{&code, name + ".y"}, {&code, name + ".w"}, y.delta, unit};
  };
  Part x{.delta = {&code, "z.x"}};
  Part y{.delta = {&code, "z.y"}};
  take_value(x, y);
  if (of_tangent) return tangent_step(phase, code, x, y, take_value, added);
  apply_operations(phase, x, y, take_value);
  return assignment(code, "z", x.delta, y.delta, added);
}

template <bool of_tangent>
static std::string plain_step(const Phase& phase) {
  Code code{"real"};
  const auto value = [](size_t index) {
    return index == 0 ? "reference.xyxy" : fmt::format("values[{}].xyxy", index);
  };
  return perturbed_step<of_tangent>(phase, code, One(), value, "dc");
}

template <bool of_tangent>
static std::string scaled_step(const Phase& phase) {
  Code code{"real"};
  const auto value = [&](size_t index) {
    return fmt::format("scaled_value(values + {}, scale * {}, unit_exponent)", index,
                       phase.value_degrees[index]);
  };
  return perturbed_step<of_tangent>(phase, code, Number{&code, "unit"}, value, "");
}

/// A statement that runs the code of phase number `phase`. Equal phases share their code, so that
/// a GPU's lanes part ways less often.
static std::string by_phase(std::span<const Phase> cycle, std::string (*code_of)(const Phase&)) {
  std::string cases;
  for (const Phase& phase : cycle) {
    if (&*std::ranges::find(cycle, phase) != &phase) continue;
    for (size_t number = 0; number < cycle.size(); ++number) {
      if (cycle[number] != phase) continue;
      cases += number == 0 ? "default: " : fmt::format("case {}: ", number);
    }
    cases += code_of(phase) + " break; ";
  }
  return "switch (phase) { " + cases + "}";
}

}  // namespace written

int block_steps(const Formula& formula) {
  return divide_up(32, formula.cycle_length()) * formula.cycle_length();
}

std::string formula_source(const Variant& variant) {
  const Formula& formula = variant.formula;
  const std::span<const Phase> cycle = formula.cycle();
  std::string source;
  const auto define = [&](std::string_view name, const auto& value) {
    source += fmt::format("#define {} {}\n", name, value);
  };
  define("QUADRATIC", formula.is_quadratic() ? 1 : 0);
  define("TRACED", variant.traced ? 1 : 0);
  define("OBSERVES", variant.observes ? 1 : 0);
  define("PHASES", cycle.size());
  define("DEGREE", formula.highest_degree());
  define("REBASE_RATIO", rebase_ratio(formula));
  define("LATE_REBASE_RATIO", fmt::format("{:a}f", late_rebase_ratio(formula)));
  define("VALUES_PER_STEP", formula.values_per_step());
  define("BLOCK", block_steps(formula));
  std::string degrees;
  for (const Phase& phase : cycle) degrees += fmt::format("{}, ", phase.degree);
  source += "__constant int phase_degrees[] = {" + degrees + "};\n";
  if (formula.is_quadratic()) return source;

  std::string block;
  for (int step = 0; step < block_steps(formula); ++step) {
    block += written::direct_step(cycle[step % cycle.size()]);
  }
  define("BLOCK_OF_STEPS(type, x, y, cx, cy)", block);
  define("STEP(type, phase, x, y, cx, cy)", written::by_phase(cycle, written::direct_step));
  define("PLAIN_STEP", written::by_phase(cycle, written::plain_step<false>));
  define("SCALED_STEP", written::by_phase(cycle, written::scaled_step<false>));
  if (!variant.traced) return source;
  define("STEP_TANGENT", written::by_phase(cycle, written::direct_tangent));
  define("PLAIN_TANGENT", written::by_phase(cycle, written::plain_step<true>));
  define("SCALED_TANGENT", written::by_phase(cycle, written::scaled_step<true>));
  return source;
}

}  // namespace mscope
