#include "fractal/program/typed_job.h"

namespace mscope::typed {

std::shared_ptr<const BoundFormula> bound_to(const View& view, Size size, int64_t limit) {
  const auto given = [](FloatExp re, FloatExp im = 0) {
    return Given{Decimal::from(re), Decimal::from(im)};
  };
  const std::map<Input, Given> inputs{
      {Input::picture_size, given(size.width, size.height)},
      {Input::limit, given(static_cast<double>(limit))},
      {Input::centre, {view.re, view.im}},
      {Input::magnification, given(1 / view.radius.approximate(), 1)},
      {Input::rotation, given(-view.rotation)}};
  const auto julia =
      view.julia ? std::optional(Given{view.julia->re, view.julia->im}) : std::nullopt;
  return BoundFormula::of(bound(view.formula.recurrence(), inputs, julia));
}

bool can_iterate_directly(const View& view, Size size, bool doubles) {
  const FloatExp scale =
      std::max({view.re.approximate().abs(), view.im.approximate().abs(), FloatExp(1)});
  FloatExp detail = pixel_size(view, size) / view.stretch.amount() / scale;
  // Where no c keeps pixels apart, a pass by a critical point squares their distance.
  if (view.julia || view.formula.pixel_only_starts())
    detail = detail * std::min(view.radius.approximate(), FloatExp(1));
  // Doubles keep more in hand, since nothing checks a sample of their picture.
  return detail.exponent >= (doubles ? -38 : -15);
}

const PixelProgram& program_of(const Job& job) {
  return job.typed->program({job.traces, job.arithmetic.doubles, job.arithmetic.needs_reference()});
}

std::vector<double> arguments_of(const Job& job) {
  std::vector<double> arguments(first_constant_argument);
  const auto set = [&](Argument first, std::complex<double> value) {
    arguments[first] = value.real();
    arguments[first + 1] = value.imag();
  };
  set(centre_argument, job.centre);
  set(across_argument, job.across);
  set(down_argument, job.down);
  set(down_over_across_argument, job.down / job.across);
  set(middle_argument, {job.picture.width / 2.0, job.picture.height / 2.0});
  arguments[spacing_argument] = job.spacing;
  arguments[exponent_argument] = job.exponent;
  arguments[checks_argument] = job.checks_precision ? 1 : 0;
  const std::vector<double>& constants = program_of(job).constants;
  arguments.insert(arguments.end(), constants.begin(), constants.end());
  return arguments;
}

int64_t plain_count(const PixelProgram& program, std::span<const double> arguments, Point point,
                    int64_t limit) {
  std::vector<double> slots(program.slots);
  std::vector<double> results(
      std::max(program.start.instructions.size(), program.moves[0].instructions.size()) + 1);
  const auto run = [&](const Routine& routine) {
    // The results are one place on, so that an absent operand reads the first.
    for (size_t place = 1; const Instruction& step : routine.instructions) {
      const auto [a, b, c] = step.operands;
      results[place++] = step.opcode == Opcode::literal    ? step.value
                         : step.opcode == Opcode::argument ? arguments[step.index]
                         : step.opcode == Opcode::state    ? slots[step.index]
                                                           : result_of(step.opcode, results[a + 1],
                                                                       results[b + 1], results[c + 1]);
    }
    for (const auto [slot, instruction] : routine.stores) slots[slot] = results[instruction + 1];
  };
  slots[column_slot] = point.x;
  slots[row_slot] = point.y;
  run(program.start);
  for (int64_t count = 1; count <= limit; ++count) {
    run(program.moves[0]);
    if (slots[next_slot] == fate_ended) return count;
  }
  return -1;
}

}  // namespace mscope::typed
