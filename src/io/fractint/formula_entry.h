#pragma once

#include <map>
#include <span>

#include "io/fractint/par_words.h"

namespace mscope {

/// An entry in Fractint's language, `Name(SYMMETRY) [settings] { start : loop }`, cut into the
/// parts that a view may change.
struct FormulaEntry {
  static FormulaEntry of(const BracedBlock& block);

  /// Takes the values of `params=`, `function=` and `ismand=`. Throws InputError.
  Formula with_values_of(const ParWords& words) const;

  /// Whether the statements may use that variable, which is in lower case.
  bool mentions(std::string_view variable) const;

  std::string name;
  std::string symmetry;  ///< In lower case.
  std::string settings;  ///< The words of a .par entry, for when there is no such entry.
  std::vector<std::string> first_statements;  ///< They go before its own.
  std::string text;                           ///< Between the braces.
  std::string statements;                     ///< The same in lower case, with no comments.
  bool closed = true;
};

/// Whether the block is a formula, if it is in a file of formulas.
bool is_formula_entry(const BracedBlock& block);

/// The formulas of a file, by name. Of two with one name, Fractint takes the first.
class FormulaIndex {
 public:
  explicit FormulaIndex(std::span<const BracedBlock> blocks);
  const FormulaEntry* find(std::string_view name) const;

 private:
  std::map<std::string, FormulaEntry> entries_;
};

}  // namespace mscope
