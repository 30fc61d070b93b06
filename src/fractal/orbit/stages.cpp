#include "fractal/orbit/stages.h"

namespace mscope {

StageProgram::StageProgram(const OrbitStart& start)
    : given{{start.z_re, start.z_im}, {start.c_re, start.c_im}} {
  for (const Phase& phase : start.formula.cycle()) {
    for (const Operation& operation : phase.operations) {
      if (operation.kind != Operation::Kind::rot) continue;
      // 112 digits hold any float exactly.
      given.push_back({Decimal::from(operation.cosine, 112), Decimal::from(operation.sine, 112)});
    }
  }
  first_result = static_cast<int>(given.size());
  registers = first_result + start.formula.values_per_step() - 1;

  int next_turn = first_turn;
  for (const Phase& phase : start.formula.cycle()) {
    std::vector<Stage>& stages = steps.emplace_back();
    Operand value, stored;
    const auto multiply = [&](Operand factor) {
      const int result = first_result + static_cast<int>(stages.size());
      stages.push_back({factor, value, result});
      value = {result};
    };
    for (const Operation& operation : phase.operations) {
      using enum Operation::Kind;
      const Operation::Kind kind = operation.kind;
      Fold& fold = value.folds[kind == absy || kind == negy ? 1 : 0];
      if (kind == absx || kind == absy) fold = {.absolute = true};
      if (kind == negx || kind == negy) fold.negates = !fold.negates;
      if (kind == store) stored = value;
      if (kind == sqr) multiply(value);
      if (kind == mul) multiply(stored);
      if (kind == rot) multiply({next_turn++});
    }
    if (phase.operations.empty() || !phase.operations.back().rounds()) stages.push_back({value});
    stages.back().result = z;
  }
}

}  // namespace mscope
