#include "fractal/program/program_writer.h"

#include "base/hash.h"
#include "base/raw_bytes.h"

namespace mscope::typed {

namespace {

Number complex_argument(Code& code, Argument first) {
  return {code.argument(first), code.argument(first + 1)};
}

/// Gives the columns that are loaded their places, in the order of their first use.
void pack_columns(Routine& routine, PixelProgram& program,
                  std::map<std::pair<int, int>, int>& places) {
  for (Instruction& load : routine.instructions) {
    if (load.opcode != Opcode::load) continue;
    std::vector<Column>& columns = program.columns.at(load.table);
    const auto [place, is_new] = places.try_emplace({load.table, load.index}, columns.size());
    if (is_new) {
      columns.push_back(
          {load.index / Column::parts, static_cast<Column::Part>(load.index % Column::parts)});
    }
    load.index = place->second;
  }
}

/// Whether it asks for a size to be above some bound, as a test for convergence does.
bool holds_when_large(const Graph& graph, const Bailout& bailout) {
  const Node& quantity = graph[bailout.quantity];
  const bool is_negated = quantity.op == Op::negate;
  return (is_negated ? graph[quantity.operands[0]] : quantity).kind == Kind::non_negative &&
         bailout.holds_below == is_negated;
}

void describe(const Routine& routine, ByteWriter& write) {
  for (const Instruction& step : routine.instructions) {
    write(step.opcode);
    write(std::array{step.operands[0], step.operands[1], step.operands[2], step.index, step.table});
    write(step.value);
  }
  write(routine.stores);
}

}  // namespace

Number moved_by(const Slope& slope, const Values& value, const Number& change) {
  if (slope.along_im < 0) return value(slope.along_re) * change;
  return value(slope.along_re) * change.with(change.re, 0) +
         value(slope.along_im) * change.with(change.im, 0);
}

Number moved_by(std::span<const Slope> slopes, const Values& value, const Numbers& changes) {
  Number sum;
  for (size_t k = 0; k < slopes.size(); ++k) sum = sum + moved_by(slopes[k], value, changes[k]);
  return sum;
}

Numbers read_all(Code& code, std::span<const NumberSlot> slots, bool wide) {
  Numbers numbers;
  for (const NumberSlot& slot : slots) numbers.push_back(slot.read(code, wide));
  return numbers;
}

void set_all(Code& code, std::span<const NumberSlot> slots, const Numbers& numbers) {
  for (size_t k = 0; k < slots.size(); ++k) slots[k].set(code, numbers[k]);
}

ProgramWriter::ProgramWriter(const Recurrence& of, const Derived* with, const ProgramKind& wanted)
    : recurrence(with != nullptr ? *with : of),
      derived(with),
      kind(wanted),
      values(of.variables.size()),
      tangents(with == nullptr   ? 0
               : with->conformal ? 1
                                 : 2,
               values),
      smoothing(bailouts_of(of), kind.traces.distance, slots),
      cycles(kind, values.size(), slots),
      observers_(observers_for(kind.traces, slots)) {
  for (NumberSlot& slot : values) slot = slots.number();
  for (auto& direction : tangents) {
    for (NumberSlot& slot : direction) slot = slots.number();
  }
}

Number ProgramWriter::constant(Code& code, int id) {
  const Node& node = recurrence.graph[id];
  if (node.op == Op::exact) return node.value;
  if (node.op == Op::negate) return -constant(code, node.operands[0]);
  if (node.op == Op::times_i) return times_i(constant(code, node.operands[0]));
  const Number value = constants_.of(code, id);
  return node.kind >= Kind::real ? real_part(value) : value;
}

Number ProgramWriter::point(Code& code) {
  return complex_argument(code, across_argument) * code.state(column_slot) +
         (complex_argument(code, down_argument) * code.state(row_slot) +
          complex_argument(code, centre_argument));
}

Evaluation ProgramWriter::evaluation(Code& code) {
  return {recurrence.graph, [this, &code](int id) -> Number {
            const Node& node = recurrence.graph[id];
            if (node.op == Op::variable) return values[node.index].narrow(code);
            if (node.op != Op::input) return constant(code, id);
            if (static_cast<Input>(node.index) == Input::pixel) return point(code);
            const Number place = Number(code.state(column_slot), code.state(row_slot)) *
                                     code.argument(spacing_argument) +
                                 complex_argument(code, middle_argument);
            return {floor(place.re), floor(place.im)};
          }};
}

std::vector<Numbers> ProgramWriter::first_tangents(Code& code, const Values& value) const {
  std::vector<Numbers> result(tangents.size());
  for (size_t direction = 0; direction < result.size(); ++direction) {
    Number step = complex_argument(code, direction == 0 ? across_argument : down_argument);
    if (kind.perturbed) step = Number(step.re, step.im, code.argument(exponent_argument)).widened();
    for (const Slope& slope : derived->by_pixel)
      result[direction].push_back(moved_by(slope, value, step));
  }
  return result;
}

std::vector<Numbers> ProgramWriter::next_tangents(const Values& value,
                                                  std::vector<Numbers> latest) const {
  for (Numbers& tangent : latest) {
    const Numbers before = tangent;
    for (size_t k = 0; k < before.size(); ++k) {
      if (!recurrence.variables[k].is_fixed())
        tangent[k] = moved_by(derived->jacobian[k], value, before);
    }
  }
  return latest;
}

void ProgramWriter::note_start(Code& code, const Number& z) {
  smoothing.start(code);
  for (const auto& observer : observers_) observer->start(code, z.narrowed());
}

void ProgramWriter::note_steps(Code& code, const Real& steps, const Number& z) {
  code.set(steps_slot, code.state(steps_slot) + steps);
  cycles.count_steps(code, steps);
  for (const auto& observer : observers_) observer->see_steps(code, steps, z.narrowed());
}

Real ProgramWriter::conclude_step(Code& code, const Values& value,
                                  const std::vector<Numbers>& before) {
  const Number z = value(recurrence.variables.front().next);
  note_steps(code, 1, z);
  for (size_t k = 0; k < smoothing.bailouts.size(); ++k) {
    const Number quantity = value(smoothing.bailouts[k].quantity);
    Number slope;
    if (kind.traces.distance) {
      Numbers down = before.back();
      for (Number& tangent : down) {
        if (derived->conformal)
          tangent = tangent * complex_argument(code, down_over_across_argument);
      }
      const auto relative = [&](const Numbers& tangent) {
        return (moved_by(derived->of_bailouts[k], value, tangent) * reciprocal(quantity))
            .narrowed()
            .re;
      };
      slope = {relative(before.front()), relative(down)};
    }
    smoothing.see(code, k, quantity.narrowed().re, slope);
  }
  return value(recurrence.test).narrowed().re * is_finite(z);
}

void ProgramWriter::look_for_cycle(Code& code, const Numbers& latest) const {
  Numbers moving;
  for (size_t k = 0; k < latest.size(); ++k) {
    if (!recurrence.variables[k].is_fixed()) moving.push_back(latest[k]);
  }
  const Real next = code.latest(next_slot);
  code.set(next_slot, select(cycles.repeats(code, moving, -1) * (next >= 0), fate_inside, next));
}

Evaluation ProgramWriter::write_direct_step(Code& code) {
  Evaluation value = evaluation(code);
  Numbers next;
  for (const auto& variable : recurrence.variables) next.push_back(value(variable.next));
  for (size_t k = 0; k < next.size(); ++k) {
    if (!recurrence.variables[k].is_fixed()) values[k].set(code, next[k]);
  }
  std::vector<Numbers> before;
  for (size_t direction = 0; kind.traces.distance && direction < tangents.size(); ++direction)
    before.push_back(read_all(code, tangents[direction], false));
  const std::vector<Numbers> after = next_tangents(std::ref(value), before);
  for (size_t direction = 0; direction < after.size(); ++direction)
    set_all(code, tangents[direction], after[direction]);
  static_assert(fate_ended == -1);
  code.set(next_slot, conclude_step(code, std::ref(value), before) - 1);
  // A test with no upper bound still holds for infinity, so an orbit that overflows goes on until
  // the test itself fails. A small z that turns infinite has met a pole, and ends at once.
  const auto is_lower_bound = [&](const Bailout& bailout) {
    return holds_when_large(recurrence.graph, bailout);
  };
  if (std::ranges::all_of(smoothing.bailouts, is_lower_bound)) {
    const Number z = values.front().narrow(code);
    const Real was_large = (size_of(z).re > 64) * is_finite(z);
    code.set(next_slot, select(was_large, value(recurrence.test).re - 1, code.latest(next_slot)));
  }
  // A period is found only by looking at every step.
  if (kind.traces.period) look_for_cycle(code, next);
  return value;
}

Routine ProgramWriter::finish(Channels<ChannelSlot>& channels) {
  Code code;
  Outcome outcome{equals(code.state(next_slot), fate_ended)};
  smoothing.finish(code, [&](int id) { return constant(code, id).re; }, outcome);
  outcome.channels.periods = select(outcome.ended, 0, cycles.period(code));
  for (const auto& observer : observers_) observer->finish(code, outcome);
  channels.traces = kind.traces;
  for_each_channel([&](int& slot, const Real& value) { code.set(slot = slots.real(), value); },
                   channels, outcome.channels);
  return code.finish();
}

PixelProgram ProgramWriter::complete(Routine start, std::vector<Routine> moves) {
  PixelProgram program{.kind = kind, .start = std::move(start), .moves = std::move(moves)};
  Code code;
  if (!kind.traces.period) look_for_cycle(code, read_all(code, values, false));
  program.watch = code.finish();
  program.finish = finish(program.channels);
  program.slots = slots.count;
  for (const BigFloat& part : constant_values(recurrence.graph, constants_.nodes, 128))
    program.constants.push_back(mpfr_get_d(part.get(), MPFR_RNDN));

  std::map<std::pair<int, int>, int> places;
  ByteWriter description;
  const auto settle = [&](Routine& routine) {
    pack_columns(routine, program, places);
    describe(routine, description);
  };
  std::ranges::for_each(program.moves, settle);
  for (Routine* routine : {&program.start, &program.watch, &program.finish}) settle(*routine);
  for (auto& columns : program.columns) columns.resize(divide_up<size_t>(columns.size(), 4) * 4);
  program.key = stable_hash(description.bytes);
  return program;
}

PixelProgram ProgramWriter::direct_program() {
  Code code;
  Evaluation value = evaluation(code);
  for (size_t k = 0; k < values.size(); ++k)
    values[k].set(code, value(recurrence.variables[k].start));
  const std::vector<Numbers> first = first_tangents(code, std::ref(value));
  for (size_t direction = 0; direction < first.size(); ++direction)
    set_all(code, tangents[direction], first[direction]);
  note_start(code, value(recurrence.variables.front().start));
  Code step;
  write_direct_step(step);
  return complete(code.finish(), {step.finish()});
}

}  // namespace mscope::typed
