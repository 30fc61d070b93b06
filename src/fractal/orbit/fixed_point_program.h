#pragma once

#include <array>
#include <vector>

#include "fractal/orbit/fixed_point.h"

namespace mscope {

/// Whether Highway has chosen AVX-512. Whatever keeps it from that keeps the orbit from it too.
bool vectors_are_avx512();

/// A formula as instructions on numbered registers, each of which holds one real number.
struct FixedPointProgram {
  /// The registers that keep their values from step to step. The constants come next.
  enum Register { z_re, z_im, c_re, c_im, first_constant };

  struct Instruction {
    enum class Kind { add, subtract, multiply, negate, absolute } kind;
    int result, a, b;
  };
  struct Step {
    std::vector<Instruction> instructions;
    std::vector<std::array<int, 2>> inner_values;
  };

  explicit FixedPointProgram(const OrbitStart& start);

  std::vector<Step> steps;  ///< One for each phase of the formula's cycle.
  /// Every register's value before the first step.
  std::vector<Decimal> registers;
};

/// Runs the program with an `Arithmetic`, which has a type Number, set_bits(), transfer(), and a
/// function for each kind of instruction. Only the result of `add` may be one of its own operands.
template <class Arithmetic>
class ProgramIterator final : public FixedPointIterator {
 public:
  explicit ProgramIterator(const OrbitStart& start)
      : program_(start), arithmetic_(start), phase_(start.phase) {
    for (const Decimal& value : program_.registers) registers_.push_back(arithmetic_.from(value));
  }

  PartsExp step(std::span<PartsExp> inner, int64_t bits) override {
    arithmetic_.set_bits(bits);
    using Kind = FixedPointProgram::Instruction::Kind;
    const FixedPointProgram::Step& step = program_.steps[phase_];
    if (++phase_ == program_.steps.size()) phase_ = 0;
    for (const auto& [kind, result, a, b] : step.instructions) {
      auto& out = registers_[result];
      switch (kind) {
        case Kind::add:
          arithmetic_.add(out, registers_[a], registers_[b]);
          break;
        case Kind::subtract:
          arithmetic_.subtract(out, registers_[a], registers_[b]);
          break;
        case Kind::multiply:
          arithmetic_.multiply(out, registers_[a], registers_[b]);
          break;
        case Kind::negate:
          arithmetic_.negate(out, registers_[a]);
          break;
        case Kind::absolute:
          arithmetic_.absolute(out, registers_[a]);
          break;
      }
    }
    for (size_t i = 0; i < step.inner_values.size(); ++i) inner[i] = value_of(step.inner_values[i]);
    return value_of({FixedPointProgram::z_re, FixedPointProgram::z_im});
  }

  void save(ByteWriter& write) override { transfer(write); }
  void load(ByteReader& read) override { transfer(read); }

 private:
  template <class Bytes>
  void transfer(Bytes& bytes) {
    for (auto& number : registers_) Arithmetic::transfer(bytes, number);
    bytes(phase_);
  }

  PartsExp value_of(std::array<int, 2> parts) const {
    return {arithmetic_.approximate(registers_[parts[0]]),
            arithmetic_.approximate(registers_[parts[1]])};
  }

  FixedPointProgram program_;
  Arithmetic arithmetic_;
  std::vector<typename Arithmetic::Number> registers_;
  size_t phase_;
};

}  // namespace mscope
