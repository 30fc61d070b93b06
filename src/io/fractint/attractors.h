#pragma once

#include "io/fractint/built_in_types.h"

namespace mscope {

/// Whether pixels of the entry end when they come near an attractor, as under `finattract=`.
bool may_have_attractors(const BuiltInType& type, const ParWords& words);

/// Finds the cycles that Fractint would, and makes the entry's test fail near a point of each.
/// Throws InputError.
FormulaEntry with_attractors(FormulaEntry entry, const BuiltInType& type, const ParWords& words,
                             const ParFrame& frame);

}  // namespace mscope
