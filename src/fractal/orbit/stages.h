#pragma once

#include <array>
#include <optional>
#include <vector>

#include "fractal/orbit/fixed_point.h"

namespace mscope {

/// A formula as products of complex numbers in numbered registers. Folds cost nothing of their own,
/// because they only change the signs with which a register is read.
struct StageProgram {
  /// The registers that keep their values from step to step. The turns of `rot` come next.
  enum Register { z, c, first_turn };

  /// What is done to a part of a register as it is read: first `absolute`, and then `negates`.
  struct Fold {
    bool absolute = false, negates = false;

    /// `is_negative` is called only if the answer depends on it.
    template <class IsNegative>
    int sign(const IsNegative& is_negative) const {
      return (absolute && is_negative()) != negates ? -1 : 1;
    }
    bool operator==(const Fold&) const = default;
  };
  struct Operand {
    int number = z;
    std::array<Fold, 2> folds{};

    bool operator==(const Operand&) const = default;
  };
  /// Stage n of a step writes register first_result + n, which is one of the step's inner values.
  /// The last one adds c, and writes z.
  struct Stage {
    Operand a;
    std::optional<Operand> b;  ///< Absent if the stage only adds c.
    int result = z;
  };

  explicit StageProgram(const OrbitStart& start);

  std::vector<std::vector<Stage>> steps;  ///< One for each phase of the formula's cycle.
  /// The parts of each register below first_result, before the first step.
  std::vector<std::array<Decimal, 2>> given;
  int first_result = 0;
  int registers = 0;
};

}  // namespace mscope
