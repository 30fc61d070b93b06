#pragma once

#include <memory>

#include "base/error.h"
#include "fractal/formula/phase.h"
#include "numbers/decimal.h"

namespace mscope {

namespace typed {
struct Recurrence;
}

/// A fault in a formula's text.
class FormulaError : public InputError {
 public:
  FormulaError(const std::string& where, const std::string& why, size_t byte)
      : InputError(where + ": " + why), cause(why), place(byte) {}

  std::string cause;
  size_t place;  ///< In bytes from the text's start.
};

struct FormulaParameter {
  std::string name;
  std::string value;  ///< "RE", "RE,IM", or the name of a function.

  /// Reads NAME=VALUE. Throws InputError, starting with `what`.
  static FormulaParameter parse(std::string_view text, std::string_view what);

  bool is_function() const { return name.starts_with("fn"); }
  /// The real and the imaginary part. Throws InputError.
  std::pair<Decimal, Decimal> parts() const;
  bool operator==(const FormulaParameter&) const = default;
};

/// What is iterated. Cheap to copy.
///
/// Every formula is a graph of values. One that is a cycle of powers and folds also has phases,
/// which engines that are tuned by hand draw. Any other is "typed", and is drawn from its graph.
class Formula {
 public:
  static constexpr int max_phases = 64;
  static constexpr size_t max_length = 100'000;
  static constexpr int max_nesting = 200;

  /// z^2 + c.
  Formula();

  /// Reads one step in ordinary notation, an entry in Fractint's language, or phases that are
  /// separated by commas. Throws InputError, whose message starts with `what`. It is a FormulaError
  /// if the fault has a place in a typed text.
  static Formula parse(std::string_view text, std::string_view what = "the formula");

  /// Throws InputError for a name that is not among parameters(), and for a bad value.
  Formula with_parameters(std::span<const FormulaParameter> changed) const;
  Formula with_parameter(const std::string& name, const std::string& value) const;
  /// z's first value, in ordinary notation. Empty for the usual one. Throws InputError.
  Formula with_start(std::string_view start) const;
  /// The same formula, to be drawn from its graph.
  Formula untuned() const;

  bool is_typed() const { return data_->phases.empty(); }
  /// The graph of a typed formula.
  const typed::Recurrence& recurrence() const { return *data_->recurrence; }
  /// Every one that the text reads, with its value.
  const std::vector<FormulaParameter>& parameters() const { return data_->parameters; }
  const std::string& start() const { return data_->start; }
  /// For a one-line formula, where z starts and when a pixel ends, in words.
  const std::string& remark() const { return data_->remark; }
  /// Whether the pixel only says where z starts, as in Newton's method or a Julia set.
  bool pixel_only_starts() const { return data_->pixel_only_starts; }
  /// Whether it is a one-line formula whose pixels converge to a few points.
  bool finds_roots() const { return data_->finds_roots; }
  /// Whether it reads rand, whitesq or scrnpix, which give a point of the plane no value of its
  /// own.
  bool reads_screen() const { return data_->reads_screen; }

  /// Of P phases, number n mod P takes z_n to z_n+1. These are the phases as they were written.
  const std::vector<Phase>& phases() const { return data_->phases; }
  /// The fewest phases that repeat to give phases(). Iteration uses these.
  std::span<const Phase> cycle() const {
    return std::span(phases()).first(is_typed() ? 0 : cycle_length());
  }
  int cycle_length() const { return data_->cycle_length; }

  /// Whether this is z^2 + c, for which the engines have tuned loops and more shortcuts.
  bool is_quadratic() const { return data_->quadratic; }
  /// Of the phases; 2 for a typed formula.
  int highest_degree() const { return data_->highest_degree; }
  /// The largest number of Phase::value_degrees. An orbit keeps this many values for every step.
  int values_per_step() const { return data_->values_per_step; }

  /// What parse() reads as this formula, apart from its parameters and its start.
  const std::string& text() const { return data_->text; }
  /// The same with no comment or line break, and nothing that a shell acts on within "quotes".
  const std::string& one_line() const { return data_->one_line; }
  /// For people, such as "Burning Ship, power 3" or "Hybrid of 4 phases".
  std::string title() const;

  bool operator==(const Formula& other) const;

 private:
  struct Data {
    std::string text, start;
    std::vector<FormulaParameter> parameters;

    std::string title, one_line, remark;
    std::shared_ptr<const typed::Recurrence> recurrence;
    bool pixel_only_starts = false, finds_roots = false, reads_screen = false;

    std::vector<Phase> phases;
    int cycle_length = 1;
    int highest_degree = 2;
    int values_per_step = 0;
    bool quadratic = false;
  };
  explicit Formula(Data data) : data_(std::make_shared<const Data>(std::move(data))) {}
  static Formula of_phases(std::vector<Phase> phases);
  /// `data` has the text, the start and the parameters that were chosen.
  static Formula read(Data data, std::string_view what, bool may_be_tuned = true);

  std::shared_ptr<const Data> data_;
};

}  // namespace mscope
