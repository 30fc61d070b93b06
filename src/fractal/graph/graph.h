#pragma once

// A formula as a graph of complex values. Every notation is read into this form, and evaluation,
// derivatives and perturbation are passes over it.

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "numbers/decimal.h"

namespace mscope::typed {

// clang-format off
/// Every function that a formula can call is built from these; see functions.cpp.
enum class Op : uint8_t {
  exact,     ///< A real number that a float holds exactly.
  given,     ///< Any other number, or a parameter. It reaches kernels as an argument.
  pi, input, variable,
  negate, times_i, conjugate, real_part, add,
  multiply, reciprocal, norm, square_root, log, exp, sinh, cosh, tanh,
  nearest_whole, is_negative, is_not_negative,  ///< Of a real number.
  choose,    ///< The second operand where the first is 1, and the third where it is 0.
};
// clang-format on

/// What a formula can know of its picture. All after `screen` are the same for every pixel.
enum class Input { pixel, screen, picture_size, limit, centre, magnification, rotation };

/// How often a value changes.
enum class Varies : uint8_t { never, by_pixel, by_step };

/// What is known of a value. Each kind is a special case of the one before.
enum class Kind : uint8_t { complex, real, non_negative, truth };

struct Node {
  Op op = Op::exact;
  std::array<int, 3> operands{-1, -1, -1};  ///< Earlier nodes.
  double value = 0;                         ///< Of an exact number.
  int index = 0;                            ///< Of a given number, an input or a variable.
  Varies varies = Varies::never;
  Kind kind = Kind::complex;

  auto operator<=>(const Node&) const = default;
};

struct Given {
  Decimal re, im;
  bool operator==(const Given&) const = default;
};

class Graph;

/// A node of a graph that is being built. Arithmetic on it adds nodes.
struct Term {
  Graph* graph = nullptr;
  int id = -1;

  Node node() const;
  bool is(double value) const { return node().op == Op::exact && node().value == value; }
  bool is_real() const { return node().kind >= Kind::real; }
  Term operand(int which) const { return {graph, node().operands.at(which)}; }
  bool operator==(const Term&) const = default;
};

/// It simplifies as it grows: exact numbers are folded, equal terms are shared, and a choice that
/// is the same for every pixel is made at once.
class Graph {
 public:
  static constexpr int max_nodes = 100'000;

  /// The value must fit a float.
  Term exact(double value);
  Term number(const Decimal& value);
  /// Nothing is assumed of its value, so changing that changes no code.
  Term parameter(const Given& value);
  Term pi() { return add({.op = Op::pi, .kind = Kind::non_negative}); }
  Term input(Input which);
  Term variable(int index, Kind kind = Kind::complex);
  /// Throws InputError when the graph outgrows max_nodes.
  Term make(Op op, Term a, Term b = {}, Term c = {});
  /// By repeated squaring. The power is 1 or more.
  Term whole_power(Term base, int power);

  int size() const { return static_cast<int>(nodes_.size()); }
  const Node& operator[](int id) const { return nodes_[id]; }
  const Given& given(int index) const { return givens_[index]; }

  /// The roots and all that they need, in rising order. Nothing is followed below a `is_leaf`.
  std::vector<int> needed_by(std::span<const int> roots,
                             const std::function<bool(int)>& is_leaf = {}) const;

  /// Copies of another graph's `roots`, in which `replace` may give a term for any of its nodes.
  std::vector<Term> copy(const Graph& from, std::span<const int> roots,
                         const std::function<std::optional<Term>(int)>& replace);

  bool operator==(const Graph& other) const {
    return nodes_ == other.nodes_ && givens_ == other.givens_;
  }

 private:
  Term add(const Node& node);
  Term add_operation(Op op, Term a, Term b = {}, Term c = {});
  std::optional<Term> folded(Op op, Term a, Term b);
  std::optional<Term> simplified(Op op, Term a, Term b, Term c);
  std::optional<Term> simplified_product(Term a, Term b);

  std::vector<Node> nodes_;
  std::vector<Given> givens_;
  std::map<Node, int> known_;
  std::map<int, std::pair<int, int>> powers_;  // The base and the power of each whole power.
};

inline Node Term::node() const { return (*graph)[id]; }

inline Term apply(Op op, Term a) { return a.graph->make(op, a); }
inline Term operator-(Term a) { return apply(Op::negate, a); }
inline Term operator+(Term a, Term b) { return a.graph->make(Op::add, a, b); }
inline Term operator-(Term a, Term b) { return a + -b; }
inline Term operator*(Term a, Term b) { return a.graph->make(Op::multiply, a, b); }
inline Term operator/(Term a, Term b) { return a * apply(Op::reciprocal, b); }
inline Term operator+(Term a, double b) { return a + a.graph->exact(b); }
inline Term operator-(double a, Term b) { return -b + a; }
inline Term operator*(Term a, double b) { return a * a.graph->exact(b); }
inline Term times_i(Term a) { return apply(Op::times_i, a); }
inline Term real_part(Term a) { return apply(Op::real_part, a); }
inline Term imaginary_part(Term a) { return -real_part(times_i(a)); }
inline Term choose(Term condition, Term a, Term b) {
  return a.graph->make(Op::choose, condition, a, b);
}

}  // namespace mscope::typed
