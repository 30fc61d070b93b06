#pragma once

// What job.h does for a typed formula.

#include "fractal/job.h"
#include "fractal/program/bound_formula.h"

namespace mscope::typed {

/// The view's formula, with what it reads of the picture.
std::shared_ptr<const BoundFormula> bound_to(const View& view, Size size, int64_t limit);

/// Whether the number type tells neighbouring pixels apart by a good margin.
bool can_iterate_directly(const View& view, Size size, bool doubles);

const PixelProgram& program_of(const Job& job);
std::vector<double> arguments_of(const Job& job);

/// The count of pixel (x, y) of a direct job, or -1. It is for a few pixels, where no engine is at
/// hand.
int64_t plain_count(const PixelProgram& program, std::span<const double> arguments, Point point,
                    int64_t limit);

}  // namespace mscope::typed
