#pragma once

#include <string>

#include "fractal/program/pixel_program.h"

namespace mscope {

/// The macros that kernels/iterate/typed.cl needs. They are printed from instructions, so none of
/// a user's text reaches the compiler.
std::string kernel_macros(const typed::PixelProgram& program);

/// The slots that a pixel must keep between launches.
std::vector<int> kept_slots(const typed::PixelProgram& program);

}  // namespace mscope
