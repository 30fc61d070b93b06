#pragma once

#include "fractal/notation/reading.h"

namespace mscope::typed {

/// Reads an entry in Fractint's language: Name(SYMMETRY) { start : loop, test }. Throws
/// FormulaError, starting with `what`.
void read_entry(std::string_view text, std::string_view what, Reading& reading);

}  // namespace mscope::typed
