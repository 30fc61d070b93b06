#pragma once

#include "io/location.h"

namespace mscope {

/// A typed formula that is known by name.
struct LibraryFormula {
  std::string name;  ///< For --formula.
  std::string title;
  std::string about;
  std::string text;

  /// Its first view and its colours. The formula is parsed at the first call, on any thread.
  const Location& location() const;
};

const std::vector<LibraryFormula>& formula_library();

/// By name, in any case; null when there is none.
const LibraryFormula* find_library_formula(std::string_view name);
/// The one with this text, whatever its parameters are; null when there is none.
const LibraryFormula* library_formula_like(const Formula& formula);

/// The library's title for its formulas, and Formula::title() for any other.
std::string formula_title(const Formula& formula);

/// As Formula::parse(), but it also knows the library's names.
Formula formula_from_text(std::string_view text, std::string_view what);

/// The library's view of one of its formulas, and whole_set() of any other.
View first_view(const Formula& formula, const std::optional<Julia>& julia = {});

/// Gives each root a colour, or undoes that. An angle shift that the user chose is left alone.
void set_root_colours(Colouring& colouring, bool wanted);

}  // namespace mscope
