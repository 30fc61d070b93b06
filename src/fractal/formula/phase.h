#pragma once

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

Phase named_phase(const Family& family, int power);

/// Reads a name with an optional power, such as "burning-ship^3", or words that end with "add".
/// Throws InputError, whose message starts with `place`.
Phase read_phase(std::string_view text, const std::string& place);

}  // namespace mscope
