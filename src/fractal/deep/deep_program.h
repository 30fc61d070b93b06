#pragma once

#include "fractal/deep/reference_layout.h"

namespace mscope::typed {

/// A program that iterates each pixel's differences from a reference, at any depth.
PixelProgram deep_program(const ReferenceLayout& layout, const ProgramKind& kind);

}  // namespace mscope::typed
