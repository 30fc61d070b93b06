// Colouring, written once: this file is both OpenCL C and C++.
#ifndef MANDELSCOPE_SHADE_H
#define MANDELSCOPE_SHADE_H
namespace mscope::kernel {
struct ShadeParameters {};
struct ShadeTables {};
}  // namespace mscope::kernel
#endif
