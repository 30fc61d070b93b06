#include "fractal/orbit/fixed_point.h"

#include "fractal/orbit/fixed_point_program.h"

namespace mscope {

namespace recorded {

using Instruction = FixedPointProgram::Instruction;

/// Where the instructions of one step are written down.
struct Recorder {
  FixedPointProgram::Step& step;
  const std::vector<float>& constants;
  int next_register;
};

/// A register. Arithmetic on it computes nothing, but records an instruction.
struct Number {
  Recorder* recorder;
  int index;

  Number record(Instruction::Kind kind, Number b) const {
    recorder->step.instructions.push_back({kind, recorder->next_register, index, b.index});
    return {recorder, recorder->next_register++};
  }
  Number operator+(Number b) const { return record(Instruction::Kind::add, b); }
  Number operator-(Number b) const { return record(Instruction::Kind::subtract, b); }
  Number operator*(Number b) const { return record(Instruction::Kind::multiply, b); }
  Number operator-() const { return record(Instruction::Kind::negate, *this); }

  /// The constant comes first, because a product skips the trailing zeros of its first factor.
  Number operator*(float factor) const {
    const std::vector<float>& constants = recorder->constants;
    const auto place = static_cast<int>(std::ranges::find(constants, factor) - constants.begin());
    return Number{recorder, FixedPointProgram::first_constant + place} * *this;
  }
};

static Number absolute(Number x) { return x.record(Instruction::Kind::absolute, x); }

/// One long multiplication, in place of two.
static Number difference_of_squares(Number x, Number y) { return (x + y) * (x - y); }

#define MS_INLINE inline
#include "fractal/formula/operations.inc"
#undef MS_INLINE

}  // namespace recorded

FixedPointProgram::FixedPointProgram(const OrbitStart& start)
    : registers{start.z_re, start.z_im, start.c_re, start.c_im} {
  std::vector<float> constants;
  for (const Phase& phase : start.formula.cycle()) {
    for (const Operation& operation : phase.operations) {
      if (operation.kind != Operation::Kind::rot) continue;
      constants.insert(constants.end(), {operation.cosine, operation.sine});
    }
  }
  // 112 digits hold any float exactly.
  for (const float constant : constants) registers.push_back(Decimal::from(constant, 112));

  const auto first_scratch = static_cast<int>(registers.size());
  for (const Phase& phase : start.formula.cycle()) {
    Step& step = steps.emplace_back();
    recorded::Recorder recorder{step, constants, first_scratch};
    recorded::Number x{&recorder, z_re};
    recorded::Number y{&recorder, z_im};
    recorded::apply_operations(phase, x, y, [&](recorded::Number re, recorded::Number im) {
      step.inner_values.push_back({re.index, im.index});
    });
    step.instructions.push_back({Instruction::Kind::add, z_re, x.index, c_re});
    step.instructions.push_back({Instruction::Kind::add, z_im, y.index, c_im});
    registers.resize(std::max<size_t>(registers.size(), recorder.next_register));
  }
}

std::unique_ptr<FixedPointIterator> make_iterator(const OrbitStart& start, double size,
                                                  const std::vector<double>& escape_norms) {
  if (start.fraction_bits >= least_long_bits) return make_long_iterator(start);
  if (size >= narrow_iterator_limit) return make_gmp_iterator(start);
  std::unique_ptr<FixedPointIterator> iterator = make_short_iterator(start);
  if (iterator && start.threads > 1 && !escape_norms.empty())
    return run_ahead(std::move(iterator), start, escape_norms);
  if (!iterator) iterator = make_ifma_iterator(start);
  if (!iterator) iterator = make_doubles_iterator(start);
  return iterator ? std::move(iterator) : make_gmp_iterator(start);
}

}  // namespace mscope
