#include "engine/typed/batch.h"

#include <cmath>

namespace mscope::cpu {

using typed::Opcode;

RowProgram::RowProgram(const typed::PixelProgram& program, std::span<const double> arguments)
    : nan_row(program.slots), rows(program.slots + 1) {
  for (const typed::Routine& move : program.moves) moves.push_back(assign_rows(move, arguments));
  start = assign_rows(program.start, arguments);
  watch = assign_rows(program.watch, arguments);
  finish = assign_rows(program.finish, arguments);
}

int RowProgram::row_of_constant(double value) {
  if (std::isnan(value)) return nan_row;
  const auto [place, is_new] = constant_rows.try_emplace(value, rows);
  if (is_new) ++rows;
  return place->second;
}

RowRoutine RowProgram::assign_rows(const typed::Routine& routine,
                                   std::span<const double> arguments) {
  const std::vector<typed::Instruction>& code = routine.instructions;
  const auto count = static_cast<int>(code.size());
  std::vector<int> last_use(count), slot_for(count, -1), row_of(count, -1);
  std::vector<int> last_read_of_slot(nan_row, -1);
  std::vector<bool> is_scratch(count);
  RowRoutine result;
  const auto take_row = [&](int i) {
    is_scratch[i] = true;
    if (free_rows_.empty()) return rows++;
    const int row = free_rows_.back();
    free_rows_.pop_back();
    return row;
  };

  for (const auto [slot, i] : routine.stores) {
    result.writes.push_back(slot);
    slot_for[i] = slot;
  }
  for (int i = 0; i < count; ++i) {
    const typed::Instruction& step = code[i];
    if (step.opcode == Opcode::literal) row_of[i] = row_of_constant(step.value);
    if (step.opcode == Opcode::argument) row_of[i] = row_of_constant(arguments[step.index]);
    if (step.opcode == Opcode::state) result.reads.push_back(row_of[i] = step.index);
    for (const int operand : step.operands) {
      if (operand < 0) continue;
      last_use[operand] = i;
      if (code[operand].opcode == Opcode::state) last_read_of_slot[code[operand].index] = i;
    }
  }
  // A slot that is stored in another is copied first, since it may itself be replaced.
  std::vector<int> source_of = row_of;
  for (const auto [slot, i] : routine.stores) {
    if (code[i].opcode != Opcode::state || is_scratch[i]) continue;
    source_of[i] = take_row(i);
    result.steps.push_back({Opcode::state, source_of[i], code[i].index});
  }
  for (int i = 0; i < count; ++i) {
    const typed::Instruction& step = code[i];
    if (step.opcode < Opcode::load) continue;
    const auto row = [&](int which) {
      return step.operands.at(which) < 0 ? 0 : row_of[step.operands.at(which)];
    };
    for (const int operand : step.operands) {
      if (operand < 0 || last_use[operand] != i || !is_scratch[operand] || slot_for[operand] >= 0)
        continue;
      free_rows_.push_back(row_of[operand]);
      is_scratch[operand] = false;
    }
    const bool goes_to_slot = slot_for[i] >= 0 && last_read_of_slot[slot_for[i]] <= i;
    source_of[i] = row_of[i] = goes_to_slot ? slot_for[i] : take_row(i);
    const bool loads = step.opcode == Opcode::load;
    result.steps.push_back(
        {step.opcode, row_of[i], row(0), loads ? step.table : row(1), loads ? step.index : row(2)});
  }
  for (const auto [slot, i] : routine.stores) {
    if (source_of[i] != slot) result.steps.push_back({Opcode::state, slot, source_of[i]});
  }
  for (int i = 0; i < count; ++i) {
    if (is_scratch[i]) free_rows_.push_back(source_of[i]);
  }
  return result;
}

}  // namespace mscope::cpu
