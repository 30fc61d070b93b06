#pragma once

#include "fractal/deep/typed_reference.h"
#include "numbers/matrix_exp.h"

namespace mscope::typed {

/// Fills the tables as ReferenceLayout describes them. Returns whether an orbit ran to the plan's
/// limit. Throws Cancelled.
bool compute_orbits(const ReferencePlan& plan, TypedReference::Tables<ComplexExp>& tables,
                    const Progress& progress, const std::stop_token& stop);

/// Multiplies the variables' derivatives by the Jacobian in a row of the step table.
void carry_forward(std::vector<MatrixExp>& tangents, const ReferenceLayout& layout,
                   std::span<const ComplexExp> row);

}  // namespace mscope::typed
