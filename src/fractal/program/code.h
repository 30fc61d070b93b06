#pragma once

// Straight-line code on real numbers. It is the last form of a typed formula: the OpenCL engine
// prints it, the native engine interprets it on vectors, and ExactRun interprets it in MPFR.

#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace mscope::typed {

// clang-format off
enum class Opcode : uint8_t {
  literal, argument, state,
  load,  ///< From the row of a table that its operand gives.
  negate, absolute, square_root, exp, expm1, log, sin, cos, round,
  exponent,      ///< floor(log2 |x|), or lowest_exponent for 0.
  power_of_two,  ///< Of a whole number. It saturates to 0 and to the largest power.
  add, subtract, multiply, divide, minimum, maximum,
  atan2,  ///< It takes -0 for 0, so that the negative real axis has one angle.
  less, less_or_equal,  ///< 1 or 0.
  select,
  multiply_add,           ///< a b + c
  multiply_subtract,      ///< a b - c
  negated_multiply_add,   ///< c - a b
};
// clang-format on

constexpr double lowest_exponent = -0x1p26;

struct Instruction {
  Opcode opcode = Opcode::literal;
  std::array<int, 3> operands{-1, -1, -1};  ///< Earlier instructions.
  int index = 0;                            ///< Of an argument, a slot or a column.
  int table = 0;
  double value = 0;

  auto operator<=>(const Instruction&) const = default;
};

/// One opcode in doubles.
double result_of(Opcode opcode, double a, double b, double c);

/// Instructions that read a pixel's slots of state, and then replace some of them all at once.
struct Routine {
  struct Store {
    int slot, instruction;
    bool operator==(const Store&) const = default;
  };

  std::vector<Instruction> instructions;
  std::vector<Store> stores;

  /// About how many multiply-adds take as long.
  double cost() const;
  bool operator==(const Routine&) const = default;
};

class Code;

/// A real number while code is being written. Arithmetic on it adds instructions to its Code, or
/// is done at once where the operands are literals.
class Real {
 public:
  Real(double value = 0) : value_(value) {}

  bool is(double value) const { return code_ == nullptr && value_ == value; }
  /// Whether the two are the same instruction or literal.
  bool operator==(const Real&) const = default;

  Real operator-() const;
  friend Real operator+(const Real& a, const Real& b);
  friend Real operator*(const Real& a, const Real& b);
  friend Real absolute(const Real& a);
  friend Real select(const Real& condition, const Real& a, const Real& b);
  friend Real operation(Opcode opcode, const Real& a, const Real& b, const Real& c);

 private:
  friend class Code;
  Real(Code* code, int instruction) : code_(code), instruction_(instruction) {}
  Real unsigned_part() const { return negated_ ? -*this : *this; }

  Code* code_ = nullptr;
  int instruction_ = -1;
  bool negated_ = false;  // A sign costs nothing until a sum or a function needs it.
  double value_ = 0;
};

Real operation(Opcode opcode, const Real& a, const Real& b = {}, const Real& c = {});
Real absolute(const Real& a);
/// `a` where the condition is not 0, and otherwise `b`.
Real select(const Real& condition, const Real& a, const Real& b);

inline Real operator-(const Real& a, const Real& b) { return a + -b; }
inline Real operator/(const Real& a, const Real& b) {
  return a.is(0) || b.is(1) ? a : operation(Opcode::divide, a, b);
}

// Comparisons give 1 or 0, and are 0 for NaN. So a product is "and".
inline Real operator<(const Real& a, const Real& b) { return operation(Opcode::less, a, b); }
inline Real operator>(const Real& a, const Real& b) { return b < a; }
inline Real operator<=(const Real& a, const Real& b) {
  return operation(Opcode::less_or_equal, a, b);
}
inline Real operator>=(const Real& a, const Real& b) { return b <= a; }
inline Real either(const Real& a, const Real& b) { return select(a, 1, b); }
inline Real equals(const Real& a, const Real& b) { return absolute(a - b) <= 0; }

inline Real square_root(const Real& a) { return operation(Opcode::square_root, a); }
inline Real exp(const Real& a) { return operation(Opcode::exp, a); }
inline Real log(const Real& a) { return operation(Opcode::log, a); }
inline Real sin(const Real& a) { return operation(Opcode::sin, a); }
inline Real cos(const Real& a) { return operation(Opcode::cos, a); }
inline Real atan2(const Real& y, const Real& x) { return operation(Opcode::atan2, y, x); }
inline Real nearest_whole(const Real& a) { return operation(Opcode::round, a); }
inline Real floor(const Real& a) { return nearest_whole(a) - (a < nearest_whole(a)); }
inline Real two_to(const Real& a) { return operation(Opcode::power_of_two, a); }
/// Backends differ in what these two make of NaN.
inline Real smaller(const Real& a, const Real& b) { return operation(Opcode::minimum, a, b); }
inline Real larger(const Real& a, const Real& b) { return operation(Opcode::maximum, a, b); }
/// NaN becomes `low`.
inline Real bounded(const Real& a, const Real& low, const Real& high) {
  return select(a > low, smaller(a, high), low);
}

/// Writes one Routine. Equal instructions are written once.
class Code {
 public:
  Code() = default;
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;

  Real argument(int index) { return write({.opcode = Opcode::argument, .index = index}); }
  /// The slot's value when the routine began.
  Real state(int slot) { return write({.opcode = Opcode::state, .index = slot}); }
  Real load(int table, const Real& row, int column);

  void set(int slot, const Real& value) { stores_[slot] = value; }
  /// The slot's value after the set() calls so far.
  Real latest(int slot) { return stores_.contains(slot) ? stores_.at(slot) : state(slot); }

  /// Makes the set() calls so far depend on a condition.
  void keep_state_unless(const Real& condition) {
    for (auto& [slot, value] : stores_) value = select(condition, value, state(slot));
  }

  /// Leaves out what no store needs, and fuses products with sums.
  Routine finish();

 private:
  friend Real operation(Opcode opcode, const Real& a, const Real& b, const Real& c);
  Real write(const Instruction& instruction);
  int instruction_of(const Real& real);

  std::vector<Instruction> instructions_;
  std::map<Instruction, int> known_;
  std::map<int, Real> stores_;
};

}  // namespace mscope::typed
