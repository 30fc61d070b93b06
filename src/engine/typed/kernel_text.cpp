#include "engine/typed/kernel_text.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace mscope {

namespace {

using typed::Opcode;

/// With {0}, {1} and {2} for the operands.
const char* pattern_of(Opcode opcode) {
  // clang-format off
  switch (opcode) {
    case Opcode::negate: return "-{0}";
    case Opcode::absolute: return "fabs({0})";
    case Opcode::square_root: return "sqrt({0})";
    case Opcode::exp: return "exp({0})";
    case Opcode::expm1: return "expm1({0})";
    case Opcode::log: return "log({0})";
    case Opcode::sin: return "sin({0})";
    case Opcode::cos: return "cos({0})";
    case Opcode::round: return "rint({0})";
    case Opcode::exponent: return "exponent_of({0})";
    case Opcode::power_of_two: return "two_to({0})";
    case Opcode::add: return "{0} + {1}";
    case Opcode::subtract: return "{0} - {1}";
    case Opcode::multiply: return "{0} * {1}";
    case Opcode::divide: return "{0} / {1}";
    case Opcode::minimum: return "fmin({0}, {1})";
    case Opcode::maximum: return "fmax({0}, {1})";
    case Opcode::atan2: return "angle_of({0}, {1})";
    case Opcode::less: return "{0} < {1} ? (real)1 : (real)0";
    case Opcode::less_or_equal: return "{0} <= {1} ? (real)1 : (real)0";
    case Opcode::select: return "{0} != 0 ? {1} : {2}";
    case Opcode::multiply_add: return "MULTIPLY_ADD({0}, {1}, {2})";
    case Opcode::multiply_subtract: return "MULTIPLY_ADD({0}, {1}, -{2})";
    default: return "MULTIPLY_ADD(-{0}, {1}, {2})";
  }
  // clang-format on
}

std::string expression_of(const typed::Instruction& step, const typed::PixelProgram& program) {
  const auto operand = [&](int which) { return fmt::format("v{}", step.operands.at(which)); };
  switch (step.opcode) {
    case Opcode::literal: {
      const double value = program.kind.doubles ? step.value : static_cast<float>(step.value);
      if (std::isinf(value)) return value > 0 ? "INFINITY" : "-INFINITY";
      return fmt::format("{:a}{}", value, program.kind.doubles ? "" : "f");
    }
    case Opcode::argument:
      return fmt::format("arguments[{}]", step.index);
    case Opcode::state:
      return fmt::format("state[{}]", step.index);
    case Opcode::load:
      return fmt::format("table{}[(int){} * {} + {}].s{}", step.table, operand(0),
                         program.columns.at(step.table).size() / 4, step.index / 4, step.index % 4);
    default:
      return fmt::format(fmt::runtime(pattern_of(step.opcode)), operand(0), operand(1), operand(2));
  }
}

std::string block_of(const typed::Routine& routine, const typed::PixelProgram& program) {
  std::string text = "{";
  for (int i = 0; const typed::Instruction& step : routine.instructions)
    text += fmt::format(" \\\n const real v{} = {};", i++, expression_of(step, program));
  for (const auto [slot, instruction] : routine.stores)
    text += fmt::format(" \\\n state[{}] = v{};", slot, instruction);
  return text + " }";
}

}  // namespace

std::vector<int> kept_slots(const typed::PixelProgram& program) {
  std::set<int> slots{typed::next_slot};
  const auto note_reads = [&](const typed::Routine& routine) {
    for (const typed::Instruction& step : routine.instructions) {
      if (step.opcode == Opcode::state && step.index != typed::steps_slot) slots.insert(step.index);
    }
  };
  std::ranges::for_each(program.moves, note_reads);
  note_reads(program.watch);
  note_reads(program.finish);
  return {slots.begin(), slots.end()};
}

std::string kernel_macros(const typed::PixelProgram& program) {
  std::string text;
  const auto define = [&](std::string_view name, const auto& value) {
    text += fmt::format("#define {} {}\n", name, value);
  };
  const auto slot = [](int index) { return fmt::format("state[{}]", index); };
  define("SLOTS", program.slots);
  define("NEXT_MOVE", slot(typed::next_slot));
  define("STEPS", slot(typed::steps_slot));
  define("COLUMN", slot(typed::column_slot));
  define("ROW", slot(typed::row_slot));
  define("FATE_ENDED", typed::fate_ended);
  define("FATE_INSIDE", typed::fate_inside);
  define("FATE_LOST", typed::fate_lost);
  define("LOWEST_EXPONENT", static_cast<int>(typed::lowest_exponent));
  define("STEPS_PER_WATCH", typed::PixelProgram::steps_per_watch);
  define("MAX_STEPS", typed::PixelProgram::max_steps_in_slot);
  define("PERTURBED", program.kind.perturbed ? 1 : 0);

  define("START", block_of(program.start, program));
  define("DIRECT_STEP", block_of(program.moves.front(), program));
  define("WATCH", block_of(program.watch, program));
  define("FINISH", block_of(program.finish, program));
  constexpr size_t last_repeated = typed::PixelProgram::last_repeated_move;
  std::array<std::string, 2> moves;
  for (size_t move = 1; move < program.moves.size(); ++move)
    moves.at(move <= last_repeated ? 0 : 1) +=
        fmt::format("X({}, {}) ", move, block_of(program.moves[move], program));
  define("LAST_REPEATED_MOVE", last_repeated);
  define("FOR_EACH_REPEATED_MOVE(X)", moves[0]);
  define("FOR_EACH_OTHER_MOVE(X)", moves[1]);

  std::string kept;
  int count = 0;
  for (const int index : kept_slots(program)) kept += fmt::format("X({}, {}) ", count++, index);
  define("KEPT_SLOTS", count);
  define("FOR_EACH_KEPT_SLOT(X)", kept);
#define DEFINE_CHANNEL(type, name, pending) define("SLOT_OF_" #name, slot(program.channels.name));
  FOR_EACH_CHANNEL(DEFINE_CHANNEL)
#undef DEFINE_CHANNEL
  return text;
}

}  // namespace mscope
