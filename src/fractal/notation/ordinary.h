#pragma once

#include "fractal/notation/reading.h"

namespace mscope::typed {

/// Reads an expression in ordinary notation, such as z^3 - 2z + c. z is the graph's variable 0,
/// `prev` is variable 1, and c is the pixel. Throws FormulaError, starting with `what`.
Term read_expression(std::string_view text, std::string_view what, Reading& reading);

}  // namespace mscope::typed
