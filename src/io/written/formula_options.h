#pragma once

#include "fractal/formula/formula.h"

namespace mscope {

/// A formula as --formula, --start and --parameter, each after a space, for any shell.
std::string formula_to_options(const Formula& formula);

/// What a line of options says of the formula.
struct FormulaOptions {
  std::string formula;
  std::string start;
  std::vector<FormulaParameter> parameters;
};

/// Cuts those options out of the text, so that a formula's letters and numbers cannot pass for a
/// place's. Throws InputError, starting with `source`.
FormulaOptions take_formula_options(std::string& text, std::string_view source);

}  // namespace mscope
