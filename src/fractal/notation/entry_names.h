#pragma once

// What the names of Fractint's language mean before an entry sets them.

#include "fractal/notation/reading.h"

namespace mscope::typed {

/// Any name that is not predefined is 0.
Term predefined_value(const std::string& name, Reading& reading);
/// It may be fn1 to fn4. Null when there is none.
const Function* function_called(const std::string& name, Reading& reading);

/// The point whose orbit a pixel shows under a symmetry tag, such as "xaxis". Fractint computes the
/// upper and the left half, and mirrors them whether or not the formula is symmetric.
Term mirrored_pixel(std::string_view tag, Reading& reading);

/// A whole number that differs from pixel to pixel.
Term first_seed(Graph& graph);
/// A value with both parts from 0 to 1, and the next seed.
std::pair<Term, Term> random_number(Term seed);

}  // namespace mscope::typed
