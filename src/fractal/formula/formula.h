#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mscope {

/// One of Fraktaler 3's operations on z. fractal/formula/operations.inc says what each one does.
struct Operation {
  enum class Kind { absx, absy, negx, negy, sqr, store, mul, rot };

  Kind kind = Kind::sqr;
  /// For `rot`. As in Fraktaler 3, these rounded values define the fractal: exact ones would lose a
  /// deep location.
  float degrees = 0, cosine = 1, sine = 0;

  /// Whether the result is rounded. The others only copy z or change its signs.
  bool rounds() const { return kind == Kind::sqr || kind == Kind::mul || kind == Kind::rot; }
  bool folds() const { return kind == Kind::absx || kind == Kind::absy; }
  bool operator==(const Operation&) const = default;
};

/// A named kind of phase: the words that come before and after z is raised to a power.
struct Family {
  std::string_view name;   ///< As typed, such as "burning-ship".
  std::string_view title;  ///< As shown, such as "Burning Ship".
  std::string_view before, after;
};

std::span<const Family> families();

/// One step of iteration: the operations in order, and then the addition of c.
struct Phase {
  static constexpr int max_operations = 32;
  static constexpr int max_degree = 32;  ///< Higher powers would overflow floats within a step.
  static constexpr int max_named_power = 16;

  struct Name {
    const Family* family;
    int power;
  };

  std::vector<Operation> operations;
  int degree = 1;  ///< Before c is added, |z| has been raised to this power.
  /// The degree of each value that perturbation needs from the reference orbit in this step. Those
  /// are z itself, and z after each operation that rounds and is not the last.
  std::vector<int> value_degrees;

  bool has_fold() const;
  std::optional<Name> name() const;
  /// Such as "absx absy sqr add".
  std::string words() const;
  /// Such as "burning-ship^3", or words() when the phase has no name.
  std::string text() const;

  bool operator==(const Phase&) const = default;
};

/// The words that raise z to a power of 1 or more, such as "store sqr mul" for 3.
std::string words_for_power(int power);

/// What is iterated. Of P phases, number n mod P takes z_n to z_n+1. Cheap to copy.
class Formula {
 public:
  static constexpr int max_phases = 64;

  /// z^2 + c.
  Formula();

  /// Reads phases that are separated by commas. Each is a name with an optional power, such as
  /// "burning-ship^3", or words that end with "add". Throws InputError, whose message starts with
  /// `what` and gives the place of the fault.
  static Formula parse(std::string_view text, std::string_view what = "the formula");

  /// The phases as they were written.
  const std::vector<Phase>& phases() const { return data_->phases; }
  /// The fewest phases that repeat to give phases(). Iteration uses these.
  std::span<const Phase> cycle() const { return std::span(phases()).first(data_->cycle_length); }
  int cycle_length() const { return data_->cycle_length; }

  /// Whether this is z^2 + c, for which the engines have tuned loops and more shortcuts.
  bool is_quadratic() const { return data_->quadratic; }
  int highest_degree() const { return data_->highest_degree; }
  /// The largest number of Phase::value_degrees. An orbit keeps this many values for every step.
  int values_per_step() const { return data_->values_per_step; }

  /// The shortest text that parse() reads as this formula.
  std::string text() const;
  /// For people, such as "Burning Ship, power 3" or "Hybrid of 4 phases".
  std::string title() const;

  bool operator==(const Formula& other) const {
    return data_ == other.data_ || phases() == other.phases();
  }

 private:
  struct Data {
    std::vector<Phase> phases;
    int cycle_length = 0;
    int highest_degree = 0;
    int values_per_step = 0;
    bool quadratic = false;
  };
  explicit Formula(std::vector<Phase> phases);

  std::shared_ptr<const Data> data_;
};

}  // namespace mscope
