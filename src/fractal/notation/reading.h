#pragma once

#include <string>

#include "fractal/formula/formula.h"
#include "fractal/graph/functions.h"
#include "fractal/graph/recurrence.h"

namespace mscope::typed {

/// What a notation makes of a formula's text.
struct Reading {
  /// A parameter's value, from `chosen` or else `usual`. The first call for a name lists it.
  Term number(const std::string& name, std::string_view usual);
  const Function& function(const std::string& name, std::string_view usual);

  std::vector<FormulaParameter> chosen;

  Recurrence recurrence;
  std::vector<FormulaParameter> parameters;  ///< Those that the text reads.
  std::string title;
  std::string one_line;  ///< The text without comments or line breaks.
  std::string remark;    ///< What was decided for the user.
  bool finds_roots = false;

 private:
  const std::string& value_of(const std::string& name, std::string_view usual);

  std::map<std::string, int> nodes_;
};

}  // namespace mscope::typed
