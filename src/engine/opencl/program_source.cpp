#include "engine/opencl/program_source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>
#include <ranges>

#include "colour/shading.h"
#include "embedded/film_source.h"
#include "embedded/frame_source.h"
#include "embedded/iteration_source.h"
#include "embedded/shared_source.h"
#include "embedded/typed_source.h"
#include "engine/opencl/kernel_structs.h"
#include "engine/typed/kernel_text.h"
#include "fractal/orbit/reference.h"
#include "fractal/program/typed_job.h"

namespace mscope {

namespace written {

/// The statements of one phase.
struct Code {
  std::string_view type;
  std::string text;
  int variables = 0;
};

/// An expression. Arithmetic on it computes nothing, but writes code with the macros of
/// kernels/shared/numbers.cl. The compiler drops whatever goes unused. A sum's products are held
/// back until its value is needed, so that they become one chain of multiply-adds.
struct Number {
  struct Product {
    std::string first, second;  ///< Without a second factor, it is twice the first.
  };

  Code* code;
  std::string addend;  ///< May be empty if there are products.
  std::vector<Product> products;

  template <class... Operands>
  std::string call(std::string_view macro, const Operands&... operands) const {
    return fmt::format("{}({}, {})", macro, code->type,
                       fmt::join(std::array{std::string(operands)...}, ", "));
  }
  std::string text() const {
    std::string sum = addend;
    for (const auto& [first, second] : products | std::views::reverse) {
      if (second.empty()) {
        sum = sum.empty() ? call("TWICE", first) : call("SUM", call("TWICE", first), sum);
      } else {
        sum =
            sum.empty() ? call("PRODUCT", first, second) : call("PRODUCT_PLUS", first, second, sum);
      }
    }
    return sum;
  }
  Number variable(const std::string& expression) const {
    const std::string name = fmt::format("v{}", code->variables++);
    code->text += fmt::format("const {} {} = {}; ", code->type, name, expression);
    return {code, name};
  }
  std::string factor() const { return products.empty() ? addend : variable(text()).addend; }

  Number operator+(const Number& b) const {
    const bool has_two = !addend.empty() && !b.addend.empty();
    Number sum =
        has_two ? variable(call("SUM", addend, b.addend)) : Number{code, addend + b.addend};
    sum.products = products;
    sum.products.insert(sum.products.end(), b.products.begin(), b.products.end());
    return sum;
  }
  Number operator-() const {
    const auto negated = [&](const std::string& x) { return variable(call("NEGATED", x)).addend; };
    Number result{code, addend.empty() ? "" : negated(addend), products};
    for (Product& product : result.products) product.first = negated(product.first);
    return result;
  }
  Number operator-(const Number& b) const { return *this + -b; }
  Number operator*(const Number& b) const { return {code, "", {{factor(), b.factor()}}}; }
  Number operator*(float constant) const {
    return *this * Number{code, call("NUMBER", fmt::format("{:a}f", constant))};
  }
};

static Number absolute(const Number& x) { return x.variable(x.call("ABSOLUTE", x.factor())); }
static Number twice(const Number& x) { return {x.code, "", {{x.factor(), ""}}}; }
static Number diffabs(const Number& value, const Number& delta) {
  return delta.variable("diffabs(" + value.text() + ", " + delta.text() + ")");
}
static Number flipped_by(const Number& x, const Number& sign) {
  return x.variable("flipped_by(" + x.text() + ", " + sign.text() + ")");
}

#define MS_INLINE inline
#include "fractal/formula/operations.inc"
#undef MS_INLINE

static std::string direct_step(const Phase& phase) {
  Code code{"type"};
  Number x{&code, "x"};
  Number y{&code, "y"};
  apply_operations(phase, x, y, [](const Number&, const Number&) {});
  const std::string next_x = (x + Number{&code, "cx"}).factor();
  const std::string next_y = (y + Number{&code, "cy"}).factor();
  return fmt::format("{{ {}x = {}; y = {}; }}", code.text, next_x, next_y);
}

/// The statements that set the Complex `name` to x + iy, plus the Complex `added` if there is one.
static std::string assignment(Code& code, std::string_view name, const Number& x, const Number& y,
                              std::string_view added) {
  const auto sum = [&](const Number& part, std::string_view member) {
    return (added.empty() ? part : part + Number{&code, fmt::format("{}({})", member, added)})
        .text();
  };
  const std::string re = sum(x, "RE");
  const std::string im = sum(y, "IM");
  return fmt::format("{{ {}{} = (Complex)({}, {}); }}", code.text, name, re, im);
}

template <class N, class Visit>
static std::string tangent_step(const Phase& phase, Code& code, const N& x, const N& y,
                                const Visit& visit, std::string_view added) {
  Number tangent_x{&code, "RE(tangent)"};
  Number tangent_y{&code, "IM(tangent)"};
  apply_jacobian(phase, x, y, tangent_x, tangent_y, visit);
  return assignment(code, "tangent", tangent_x, tangent_y, added);
}

static std::string direct_tangent(const Phase& phase) {
  Code code{"Number"};
  const auto visit = [](const Number&, const Number&) {};
  return tangent_step(phase, code, Number{&code, "RE(z)"}, Number{&code, "IM(z)"}, visit, "dc");
}

/// Moves the difference `z`, or else `tangent`. `value(index, in_units)` is the Complex that holds
/// a reference value.
template <bool of_tangent, class Unit>
static std::string perturbed_step(const Phase& phase, Code& code, const Unit& unit,
                                  const std::function<std::string(size_t, bool)>& value,
                                  std::string_view added) {
  using Part = Perturbed<Number, Number, Unit>;
  size_t index = 0;
  const auto take_value = [&](Part& x, Part& y) {
    code.text += fmt::format("const Complex value{0} = {1}, in_units{0} = {2}; ", index,
                             value(index, false), value(index, true));
    const auto take = [&](Part& part, std::string_view member) {
      part = {{&code, fmt::format("{}(value{})", member, index)},
              {&code, fmt::format("{}(in_units{})", member, index)},
              part.delta,
              unit};
    };
    take(x, "RE");
    take(y, "IM");
    ++index;
  };
  Part x{.delta = {&code, "RE(z)"}};
  Part y{.delta = {&code, "IM(z)"}};
  take_value(x, y);
  if (of_tangent) return tangent_step(phase, code, x, y, take_value, added);
  apply_operations(phase, x, y, take_value);
  return assignment(code, "z", x.delta, y.delta, added);
}

template <bool of_tangent>
static std::string plain_step(const Phase& phase) {
  Code code{"Number"};
  const auto value = [](size_t index, bool /*in_units*/) {
    return fmt::format("value_at(values, {})", index);
  };
  return perturbed_step<of_tangent>(phase, code, One(), value, "dc");
}

template <bool of_tangent>
static std::string scaled_step(const Phase& phase) {
  Code code{"Number"};
  const auto value = [&](size_t index, bool in_units) {
    return fmt::format("scaled_value(values + {}, scale * {}{})", index, phase.value_degrees[index],
                       in_units ? " + unit_exponent" : "");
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

bool Variant::operator==(const Variant& other) const {
  const auto fields = [](const Variant& of) {
    return std::tuple(of.formula, of.doubles, of.paired, of.traced, of.observes, of.film,
                      of.typed ? of.typed->key : "");
  };
  return fields(*this) == fields(other);
}

Variant variant_for(const Job& job) {
  if (job.typed)
    return {.doubles = job.arithmetic.doubles, .typed = {job.typed, &typed::program_of(job)}};
  return {job.formula, job.arithmetic.doubles, job.arithmetic.paired, job.traces.any(),
          job.traces.observe_steps()};
}

int block_steps(const Formula& formula) {
  return divide_up(32, formula.cycle_length()) * formula.cycle_length();
}

size_t state_bytes(const Variant& variant) {
  if (variant.typed) return 24 + kept_slots(*variant.typed).size() * (variant.doubles ? 8 : 4);
  // A Pixel of kernels/iterate/perturb.cl is the largest. It has two Wides, and a Trace up to
  // three.
  const size_t wide = variant.doubles || variant.paired ? 24 : 12;
  return 40 + 2 * wide + (variant.traced ? 3 * wide + 28 : 0);
}

std::string program_source(const Variant& variant, const Abilities& abilities) {
  const Formula& formula = variant.formula;
  const std::span<const Phase> cycle = formula.cycle();
  std::string source;
  const auto define = [&](std::string_view name, const auto& value) {
    source += fmt::format("#define {} {}\n", name, value);
  };
  const auto define_switch = [&](std::string_view name, bool on) { define(name, on ? 1 : 0); };
  define_switch("DOUBLES", variant.doubles);
  define_switch("PAIRED", variant.paired);
  define_switch("QUADRATIC", formula.is_quadratic());
  define_switch("TRACED", variant.traced);
  define_switch("OBSERVES", variant.observes);
  define_switch("HAS_FMA", variant.doubles || abilities.float_fma);
  define_switch("HAS_IMAGES", abilities.images);
  define_switch("HAS_ATOMICS", abilities.atomics);
  define_switch("MESA", abilities.mesa);
  define("LANES", abilities.lanes);
  define("GROUP_WIDTH", abilities.group.width);
  define("GROUP_HEIGHT", abilities.group.height);

  kernel::with_structs_of(variant, [&]<class S>(S) {
    define("LAUNCH_BYTES", sizeof(typename S::Launch));
    define("NODE_BYTES", formula.is_quadratic() ? sizeof(typename S::QuadraticNode)
                                                : sizeof(typename S::GeneralNode));
  });
  define("STATE_BYTES", state_bytes(variant));
  define("SHADE_PARAMETERS_BYTES", sizeof(kernel::ShadeParameters));
  define("SHADE_TABLES_BYTES", sizeof(kernel::ShadeTables));

  // Other formulas' nodes cost more to try, so their pixels leave the tree sooner, unless they may
  // be handed off then.
  const int far = handoff_exponent - (formula.is_quadratic() || variant.doubles ? 0 : 3);
  // A far pixel has no exponent of its own, so its power must stay well within the range of floats.
  define("FAR_EXPONENT", std::max(far, 1 - 48 / formula.highest_degree()));
  define("PHASES", cycle.size());
  define("DEGREE", formula.highest_degree());
  define("REBASE_RATIO", rebase_ratio(formula));
  define("LATE_REBASE_RATIO", fmt::format("{:a}f", late_rebase_ratio(formula)));
  define("VALUES_PER_STEP", formula.values_per_step());
  define("BLOCK", block_steps(formula));
  std::string degrees;
  for (const Phase& phase : cycle) degrees += fmt::format("{}, ", phase.degree);
  source += "__constant int phase_degrees[] = {" + degrees + "};\n";

  if (!formula.is_quadratic()) {
    std::string block;
    for (int step = 0; step < block_steps(formula); ++step) {
      block += written::direct_step(cycle[step % cycle.size()]);
    }
    define("UNROLLED_BLOCK(type, x, y, cx, cy)", block);
    define("STEP(type, phase, x, y, cx, cy)", written::by_phase(cycle, written::direct_step));
    define("PLAIN_STEP", written::by_phase(cycle, written::plain_step<false>));
    define("SCALED_STEP", written::by_phase(cycle, written::scaled_step<false>));
    define("STEP_TANGENT", written::by_phase(cycle, written::direct_tangent));
    define("PLAIN_TANGENT", written::by_phase(cycle, written::plain_step<true>));
    define("SCALED_TANGENT", written::by_phase(cycle, written::scaled_step<true>));
  }
  source += embedded::shared_source();
  if (variant.typed)
    return source.append(kernel_macros(*variant.typed)).append(embedded::typed_source());
  if (variant.film) return source.append(embedded::frame_source()).append(embedded::film_source());
  source += embedded::iteration_source();
  if (variant.is_plain()) source += embedded::frame_source();
  return source;
}

}  // namespace mscope
