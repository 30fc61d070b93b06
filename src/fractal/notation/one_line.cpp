#include "fractal/notation/one_line.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "fractal/notation/critical_points.h"
#include "fractal/notation/ordinary.h"
#include "fractal/notation/probe.h"

namespace mscope::typed {

namespace {

constexpr double usual_escape_radius = 256;

Term stays_within(Term z, double radius) {
  const Term bound = z.graph->number(Decimal::parse(fmt::format("{}", radius * radius)));
  return is_at_most(apply(Op::norm, z), bound);
}

bool depends_on(Term term, Term leaf) {
  return std::ranges::count(term.graph->needed_by({&term.id, 1}), leaf.id) > 0;
}

/// What a step does to large values of z.
struct FarField {
  explicit FarField(Term step) : probe_({step}) {
    const FloatExp far = growth(1e8).second;
    escapes = !(far < 1.001);
    degree = 1 + (growth(1e9).second / far).log10();
    // A small leading coefficient puts the point of no return further out.
    for (int doublings = 0; escapes && doublings <= 16; doublings += 4) {
      const double radius = std::ldexp(usual_escape_radius, doublings);
      if (growth(radius).first < 2) continue;
      escape_radius = radius;
      break;
    }
  }

  bool escapes = false;
  double degree = 0;
  double escape_radius = usual_escape_radius;

 private:
  /// The least and the greatest |f(z) / z| around a circle.
  std::pair<FloatExp, FloatExp> growth(double radius) {
    std::vector<FloatExp> ratios;
    for (int turn = 0; turn < 8; ++turn) {
      const ComplexExp image =
          probe_.at(std::polar(radius, 0.1 + turn * 0.785), Probe::usual_cs[0]);
      ratios.push_back(is_finite(image) ? image.abs() / radius : FloatExp(1, 1 << 30));
    }
    const auto [least, most] = std::minmax_element(ratios.begin(), ratios.end());
    return {*least, *most};
  }

  Probe probe_;
};

std::string point_in_words(std::complex<double> z) {
  if (std::abs(z.imag()) < 1e-12) return fmt::format("{:.6g}", z.real() + 0.0);
  return fmt::format("{:.6g}{:+.6g}i", std::abs(z.real()) < 1e-12 ? 0 : z.real(), z.imag());
}

Term read_start(std::string_view text, Reading& reading) {
  const Term start = read_expression(text, "the start", reading);
  if (start.node().varies == Varies::by_step)
    throw FormulaError("the start", "it is z's first value, so it cannot depend on z", 0);
  return start;
}

/// Where z starts, and that in words.
std::pair<Term, std::string> usual_start(Term step, const CriticalPoints& critical) {
  Graph& graph = *step.graph;
  const Term pixel = graph.input(Input::pixel);
  if (!depends_on(step, pixel)) return {pixel, "the pixel, since there is no c"};
  if (const std::optional<Term> point = critical.start) {
    if (point->node().varies == Varies::never)
      return {*point, "the critical point " + point_in_words(constant_value(*point))};
    return {*point, fmt::format("a critical point that moves with c, and is {} at c = 2",
                                point_in_words(Probe({*point}).at(0, 2).to_double()))};
  }
  const double size = Probe({step}).at(0, Probe::usual_cs[0]).abs().to_double();
  if (size > 0 && size < 1e12) return {graph.exact(0), "0, since no critical point was found"};
  return {pixel, "c, since no critical point was found"};
}

Term step_of(const Phase& phase, Term z) {
  Graph& graph = *z.graph;
  Term stored = z;
  for (const Operation& operation : phase.operations) {
    // clang-format off
    switch (operation.kind) {
      case Operation::Kind::absx: z = folded(real_part(z)) + times_i(imaginary_part(z)); break;
      case Operation::Kind::absy: z = real_part(z) + times_i(folded(imaginary_part(z))); break;
      case Operation::Kind::negx: z = -apply(Op::conjugate, z); break;
      case Operation::Kind::negy: z = apply(Op::conjugate, z); break;
      case Operation::Kind::sqr: z = z * z; break;
      case Operation::Kind::store: stored = z; break;
      case Operation::Kind::mul: z = z * stored; break;
      case Operation::Kind::rot: z = z * (graph.exact(operation.cosine) + times_i(graph.exact(operation.sine))); break;
    }
    // clang-format on
  }
  return z;
}

}  // namespace

void read_one_line(std::string_view text, std::string_view start, std::string_view what,
                   Reading& reading) {
  Recurrence& recurrence = reading.recurrence;
  Graph& graph = recurrence.graph;
  const Term step = read_expression(text, what, reading);
  const Term z = graph.variable(0);
  if (!depends_on(step, z)) throw FormulaError(std::string(what), "its value must depend on z", 0);

  const CriticalPoints critical = find_critical_points(step);
  const auto [first, first_in_words] =
      start.empty() ? usual_start(step, critical)
                    : std::pair(read_start(start, reading), std::string(start));
  recurrence.variables = {{z.id, first.id, step.id},
                          {graph.variable(1).id, graph.exact(0).id, z.id}};

  const FarField far(step);
  const bool converges = !far.escapes || critical.has_fixed_point;
  Term test = far.escapes ? stays_within(step, far.escape_radius) : graph.exact(1);
  if (converges)
    test = test * is_less(graph.number(Decimal::parse("1e-8")), apply(Op::norm, step - z));
  recurrence.test = test.id;

  const std::string escape = fmt::format("|z| passes {}", far.escape_radius);
  const std::string settling = "z moves by less than 0.0001";
  reading.remark = fmt::format("z starts at {}. {} pixel ends when {}", first_in_words,
                               far.degree > 1.01 && far.degree < 2000
                                   ? fmt::format("The degree is {:.3g}, and a", far.degree)
                                   : "A",
                               !converges    ? escape
                               : far.escapes ? escape + " or " + settling
                                             : settling);
  reading.finds_roots = converges && !depends_on(step, graph.input(Input::pixel));
  reading.title = reading.one_line = fmt::to_string(fmt::join(split(text, " \t\r\n"), " "));
}

void read_phases(std::span<const Phase> phases, std::string_view start, Reading& reading) {
  Recurrence& recurrence = reading.recurrence;
  Graph& graph = recurrence.graph;
  const Term z = graph.variable(0);
  const Term turn = graph.variable(1, Kind::real);
  const auto comes_before = [&](size_t number) {
    return is_less(turn, graph.exact(static_cast<double>(number) - 0.5));
  };
  Term step = step_of(phases.back(), z);
  for (size_t number = phases.size() - 1; number > 0; --number)
    step = choose(comes_before(number), step_of(phases[number - 1], z), step);
  step = step + graph.input(Input::pixel);
  const Term zero = graph.exact(0);
  recurrence.variables = {
      {z.id, start.empty() ? zero.id : read_start(start, reading).id, step.id},
      {turn.id, zero.id, choose(comes_before(phases.size() - 1), turn + 1, zero).id}};
  recurrence.test = stays_within(step, usual_escape_radius).id;
}

// Two steps are the same if they come down to the same instructions on real numbers.
std::optional<Phase> recognised_phase(const Recurrence& written) {
  Recurrence recurrence = bound(written, {}, {});
  Graph& graph = recurrence.graph;
  if (recurrence.variables.size() != 2) return {};
  const Recurrence::Variable z = recurrence.variables[0];
  const Recurrence::Variable c = recurrence.variables[1];
  if (!c.is_fixed() || c.start != graph.input(Input::pixel).id || z.start != graph.exact(0).id ||
      recurrence.test != stays_within({&graph, z.next}, usual_escape_radius).id) {
    return {};
  }
  std::vector<std::pair<Phase, Term>> candidates;
  for (const Family& family : families()) {
    for (int power = 2; power <= Phase::max_named_power; ++power) {
      const Phase phase = named_phase(family, power);
      candidates.emplace_back(phase, step_of(phase, {&graph, z.value}) + Term{&graph, c.value});
    }
  }
  Code code;
  Evaluation value(graph,
                   [&](int id) { return Number(code.state(2 * id), code.state(2 * id + 1)); });
  const Number own = value(z.next);
  for (const auto& [phase, step] : candidates) {
    if (const Number other = value(step.id); other.re == own.re && other.im == own.im) return phase;
  }
  return {};
}

}  // namespace mscope::typed
