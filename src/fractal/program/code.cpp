#include "fractal/program/code.h"

#include "numbers/float_exp.h"

namespace mscope::typed {

namespace {

int operand_count(Opcode opcode) {
  return opcode < Opcode::load ? 0 : opcode < Opcode::add ? 1 : opcode < Opcode::select ? 2 : 3;
}

/// How many times each instruction is read, by stores and by the instructions that those need.
std::vector<int> count_uses(const Routine& routine) {
  std::vector<int> uses(routine.instructions.size());
  for (const Routine::Store& store : routine.stores) ++uses[store.instruction];
  for (size_t i = uses.size(); i-- > 0;) {
    for (const int operand : routine.instructions[i].operands) {
      if (uses[i] > 0 && operand >= 0) ++uses[operand];
    }
  }
  return uses;
}

void fuse_products(Routine& routine) {
  const std::vector<int> uses = count_uses(routine);
  for (Instruction& sum : routine.instructions) {
    const bool adds = sum.opcode == Opcode::add;
    if (!adds && sum.opcode != Opcode::subtract) continue;
    for (const int side : {1, 0}) {
      const Instruction& product = routine.instructions[sum.operands.at(side)];
      if (product.opcode != Opcode::multiply || uses[sum.operands.at(side)] != 1) continue;
      sum = {adds        ? Opcode::multiply_add
             : side == 0 ? Opcode::multiply_subtract
                         : Opcode::negated_multiply_add,
             {product.operands[0], product.operands[1], sum.operands.at(1 - side)}};
      break;
    }
  }
}

Routine without_unused(const Routine& routine) {
  const std::vector<int> uses = count_uses(routine);
  std::vector<int> places(uses.size());
  Routine result{.stores = routine.stores};
  for (size_t i = 0; i < uses.size(); ++i) {
    if (uses[i] == 0) continue;
    places[i] = static_cast<int>(result.instructions.size());
    for (int& operand : result.instructions.emplace_back(routine.instructions[i]).operands) {
      if (operand >= 0) operand = places[operand];
    }
  }
  for (Routine::Store& store : result.stores) store.instruction = places[store.instruction];
  return result;
}

}  // namespace

double result_of(Opcode opcode, double a, double b, double c) {
  // clang-format off
  switch (opcode) {
    case Opcode::negate: return -a;
    case Opcode::absolute: return std::abs(a);
    case Opcode::square_root: return std::sqrt(a);
    case Opcode::exp: return std::exp(a);
    case Opcode::expm1: return std::expm1(a);
    case Opcode::log: return std::log(a);
    case Opcode::sin: return std::sin(a);
    case Opcode::cos: return std::cos(a);
    case Opcode::round: return std::nearbyint(a);
    case Opcode::exponent: return a == 0 ? lowest_exponent : exponent_of(a);
    case Opcode::power_of_two: return a > -2000 ? power_of_two(std::llround(std::min(a, 2000.0))) : 0;
    case Opcode::add: return a + b;
    case Opcode::subtract: return a - b;
    case Opcode::multiply: return a * b;
    case Opcode::divide: return a / b;
    case Opcode::minimum: return std::min(a, b);
    case Opcode::maximum: return std::max(a, b);
    case Opcode::atan2: return std::atan2(a + 0.0, b + 0.0);
    case Opcode::less: return a < b ? 1 : 0;
    case Opcode::less_or_equal: return a <= b ? 1 : 0;
    case Opcode::select: return a != 0 ? b : c;
    case Opcode::multiply_add: return a * b + c;
    case Opcode::multiply_subtract: return a * b - c;
    case Opcode::negated_multiply_add: return c - a * b;
    default: return NAN;
  }
  // clang-format on
}

double Routine::cost() const {
  double sum = 0;
  for (const Instruction& instruction : instructions) {
    const Opcode opcode = instruction.opcode;
    const bool is_function =
        (opcode >= Opcode::exp && opcode <= Opcode::cos) || opcode == Opcode::atan2;
    sum += is_function                                                 ? 40
           : opcode == Opcode::divide || opcode == Opcode::square_root ? 8
                                                                       : opcode >= Opcode::load;
  }
  return sum;
}

Real Real::operator-() const {
  if (code_ == nullptr) return 0 - value_;
  Real result = *this;
  result.negated_ = !negated_;
  return result;
}

Real operator+(const Real& a, const Real& b) {
  if (a.is(0) || b.is(0)) return a.is(0) ? b : a;
  if (a == -b) return 0;
  // Each sum has one spelling, so that it is shared however it was written.
  if (a.instruction_ < b.instruction_) return b + a;
  if (a.negated_) return -(-a + -b);
  return operation(b.negated_ ? Opcode::subtract : Opcode::add, a, b.unsigned_part());
}

Real operator*(const Real& a, const Real& b) {
  if (a.instruction_ < b.instruction_) return b * a;
  if (b.is(0) || b.is(1)) return b.is(0) ? b : a;
  if (a.negated_) return -(-a * b);
  if (b.negated_ || b.value_ < 0) return -(a * -b);
  return operation(Opcode::multiply, a, b);
}

Real absolute(const Real& a) { return operation(Opcode::absolute, a.unsigned_part()); }

Real select(const Real& condition, const Real& a, const Real& b) {
  if (condition.code_ == nullptr || a == b) return condition.is(0) ? b : a;
  if (a == -b && condition == (b < 0)) return absolute(b);
  return operation(Opcode::select, condition, a, b);
}

Real operation(Opcode opcode, const Real& a, const Real& b, const Real& c) {
  Code* const code = a.code_ != nullptr ? a.code_ : b.code_ != nullptr ? b.code_ : c.code_;
  if (code == nullptr) return result_of(opcode, a.value_, b.value_, c.value_);
  Instruction instruction{opcode};
  const std::array operands{a, b, c};
  for (int i = 0; i < operand_count(opcode); ++i)
    instruction.operands.at(i) = code->instruction_of(operands.at(i));
  return code->write(instruction);
}

Real Code::load(int table, const Real& row, int column) {
  return write({Opcode::load, {instruction_of(row), -1, -1}, column, table});
}

Real Code::write(const Instruction& instruction) {
  const auto [place, is_new] = known_.try_emplace(instruction, instructions_.size());
  if (is_new) instructions_.push_back(instruction);
  return {this, place->second};
}

int Code::instruction_of(const Real& real) {
  // NaN has no place in an ordered map, so the code makes it for itself.
  if (std::isnan(real.value_)) {
    const int zero = instruction_of(0);
    return write({Opcode::divide, {zero, zero, -1}}).instruction_;
  }
  if (real.code_ == nullptr) return write({.value = real.value_}).instruction_;
  return real.negated_ ? write({Opcode::negate, {real.instruction_, -1, -1}}).instruction_
                       : real.instruction_;
}

Routine Code::finish() {
  Routine routine;
  for (const auto& [slot, value] : stores_) {
    if (value != state(slot)) routine.stores.push_back({slot, instruction_of(value)});
  }
  routine.instructions = instructions_;
  fuse_products(routine);
  return without_unused(routine);
}

}  // namespace mscope::typed
