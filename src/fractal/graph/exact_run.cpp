#include "fractal/graph/exact_run.h"

namespace mscope::typed {

namespace {

/// The pixel and its place on the screen come before the constants.
constexpr int input_arguments = 4;

void set_slots(Code& code, size_t index, const Number& value) {
  code.set(static_cast<int>(2 * index), value.re);
  code.set(static_cast<int>(2 * index + 1), value.im);
}

void compute(Opcode opcode, mpfr_ptr to, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c) {
  constexpr mpfr_rnd_t mode = MPFR_RNDN;
  // Reducing a huge angle would take as many bits of pi as the angle has.
  if ((opcode == Opcode::sin || opcode == Opcode::cos) && mpfr_regular_p(a) &&
      mpfr_get_exp(a) > 1024) {
    return mpfr_set_nan(to);
  }
  // clang-format off
  switch (opcode) {
    case Opcode::negate: mpfr_neg(to, a, mode); break;
    case Opcode::absolute: mpfr_abs(to, a, mode); break;
    case Opcode::square_root: mpfr_sqrt(to, a, mode); break;
    case Opcode::exp: mpfr_exp(to, a, mode); break;
    case Opcode::expm1: mpfr_expm1(to, a, mode); break;
    case Opcode::log: mpfr_log(to, a, mode); break;
    case Opcode::sin: mpfr_sin(to, a, mode); break;
    case Opcode::cos: mpfr_cos(to, a, mode); break;
    case Opcode::round: mpfr_rint(to, a, mode); break;
    case Opcode::add: mpfr_add(to, a, b, mode); break;
    case Opcode::subtract: mpfr_sub(to, a, b, mode); break;
    case Opcode::multiply: mpfr_mul(to, a, b, mode); break;
    case Opcode::divide: mpfr_div(to, a, b, mode); break;
    case Opcode::atan2: mpfr_atan2(to, a, b, mode); break;
    case Opcode::less: mpfr_set_si(to, mpfr_less_p(a, b) != 0, mode); break;
    case Opcode::less_or_equal: mpfr_set_si(to, mpfr_lessequal_p(a, b) != 0, mode); break;
    case Opcode::select: mpfr_set(to, mpfr_zero_p(a) ? c : b, mode); break;
    case Opcode::multiply_add: mpfr_mul(to, a, b, mode); mpfr_add(to, to, c, mode); break;
    case Opcode::multiply_subtract: mpfr_mul(to, a, b, mode); mpfr_sub(to, to, c, mode); break;
    case Opcode::negated_multiply_add: mpfr_mul(to, a, b, mode); mpfr_sub(to, c, to, mode); break;
    default: throw std::logic_error("a graph's own values need no such instruction");
  }
  // clang-format on
  // With one zero, atan2 has one angle for the negative real axis.
  if (mpfr_zero_p(to)) mpfr_set_zero(to, 1);
}

}  // namespace

Number Constants::of(Code& code, int id) {
  const auto place = static_cast<int>(std::ranges::find(nodes, id) - nodes.begin());
  if (place == std::ssize(nodes)) nodes.push_back(id);
  return {code.argument(first_argument + 2 * place), code.argument(first_argument + 2 * place + 1)};
}

ExactValues constant_values(const Graph& graph, std::span<const int> nodes, int64_t bits) {
  Code code;
  ExactValues arguments;
  const auto leaf = [&](int id) {
    const Node& node = graph[id];
    const Given given = node.op == Op::given ? graph.given(node.index) : Given();
    const auto first = static_cast<int>(arguments.size());
    arguments.emplace_back(given.re, bits);
    if (node.op == Op::exact) mpfr_set_d(arguments.back().get(), node.value, MPFR_RNDN);
    if (node.op == Op::pi) mpfr_const_pi(arguments.back().get(), MPFR_RNDN);
    arguments.emplace_back(given.im, bits);
    for (BigFloat& part : std::span(arguments).last(2)) {
      if (mpfr_zero_p(part.get())) mpfr_set_zero(part.get(), 1);
    }
    return Number(code.argument(first), code.argument(first + 1));
  };
  // As literals, exact numbers would be folded in doubles.
  Evaluation value(graph, leaf, [](const Node& node) { return node.op == Op::exact; });
  for (size_t i = 0; i < nodes.size(); ++i) set_slots(code, i, value(nodes[i]));
  ExactValues values(2 * nodes.size(), BigFloat(bits));
  ExactRoutine(code.finish(), bits).run(arguments, values);
  return values;
}

std::complex<double> constant_value(Term term) {
  const ExactValues parts = constant_values(*term.graph, {&term.id, 1}, 128);
  return {mpfr_get_d(parts[0].get(), MPFR_RNDN), mpfr_get_d(parts[1].get(), MPFR_RNDN)};
}

ExactRoutine::ExactRoutine(Routine routine, int64_t bits)
    : routine_(std::move(routine)), results_(routine_.instructions.size(), BigFloat(bits)) {
  for (size_t i = 0; i < results_.size(); ++i)
    mpfr_set_d(results_[i].get(), routine_.instructions[i].value, MPFR_RNDN);
}

void ExactRoutine::run(const ExactValues& arguments, ExactValues& slots) {
  for (size_t i = 0; i < results_.size(); ++i) {
    const Instruction& instruction = routine_.instructions[i];
    const auto operand = [&](int which) {
      return results_[std::max(instruction.operands.at(which), 0)].get();
    };
    if (instruction.opcode == Opcode::argument) {
      results_[i] = arguments[instruction.index];
    } else if (instruction.opcode == Opcode::state) {
      results_[i] = slots[instruction.index];
    } else if (instruction.opcode != Opcode::literal) {
      compute(instruction.opcode, results_[i].get(), operand(0), operand(1), operand(2));
    }
  }
  for (const auto [slot, instruction] : routine_.stores) slots[slot] = results_[instruction];
}

ExactRun::ExactRun(const Recurrence& recurrence, int64_t bits,
                   std::span<const int> watched_at_start, std::span<const int> watched_in_step)
    : variable_count_(recurrence.variables.size()),
      arguments_(input_arguments, BigFloat(bits)),
      slots_(2 * (variable_count_ + std::max(watched_at_start.size(), watched_in_step.size()) + 1),
             BigFloat(bits)) {
  const Graph& graph = recurrence.graph;
  Constants constants{input_arguments};
  const auto routine = [&](std::vector<int> nodes, std::span<const int> watched) {
    Code code;
    Evaluation value(graph, [&](int id) {
      const int first = 2 * graph[id].index;
      if (graph[id].op == Op::variable) return Number(code.state(first), code.state(first + 1));
      if (graph[id].op == Op::input) return Number(code.argument(first), code.argument(first + 1));
      return constants.of(code, id);
    });
    if (nodes.size() > variable_count_) set_slots(code, slots_.size() / 2 - 1, value(nodes.back()));
    nodes.resize(variable_count_);
    nodes.insert(nodes.end(), watched.begin(), watched.end());
    for (size_t i = 0; i < nodes.size(); ++i) set_slots(code, i, value(nodes[i]));
    return ExactRoutine(code.finish(), bits);
  };
  start_ = routine(recurrence.starts(), watched_at_start);
  step_ = routine(recurrence.results(), watched_in_step);
  for (const BigFloat& part : constant_values(graph, constants.nodes, bits))
    arguments_.push_back(part);
}

void ExactRun::start(const Decimal& re, const Decimal& im, ComplexExp offset,
                     std::complex<double> screen) {
  const mpfr_prec_t bits = mpfr_get_prec(arguments_[0].get());
  mpfr_add(arguments_[0].get(), BigFloat(re, bits).get(), BigFloat(offset.real(), 53).get(),
           MPFR_RNDN);
  mpfr_add(arguments_[1].get(), BigFloat(im, bits).get(), BigFloat(offset.imag(), 53).get(),
           MPFR_RNDN);
  mpfr_set_d(arguments_[2].get(), screen.real(), MPFR_RNDN);
  mpfr_set_d(arguments_[3].get(), screen.imag(), MPFR_RNDN);
  start_.run(arguments_, slots_);
}

bool ExactRun::step() {
  step_.run(arguments_, slots_);
  return !mpfr_zero_p(slots_[slots_.size() - 2].get()) && is_finite(variable(0));
}

ExactValues ExactRun::variables() const {
  return {slots_.begin(), slots_.begin() + static_cast<ptrdiff_t>(2 * variable_count_)};
}

void ExactRun::set_variables(const ExactValues& values) {
  std::ranges::copy(values, slots_.begin());
}

ComplexExp ExactRun::minus(const ExactValues& other, size_t index) const {
  const auto part = [&](size_t slot) {
    BigFloat difference(53);
    mpfr_sub(difference.get(), slots_[slot].get(), other[slot].get(), MPFR_RNDN);
    return difference.approximate();
  };
  return {part(2 * index), part(2 * index + 1)};
}

ComplexExp ExactRun::rounded(size_t index) const {
  return {slots_[2 * index].approximate(), slots_[2 * index + 1].approximate()};
}

}  // namespace mscope::typed
