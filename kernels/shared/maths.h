// Small functions that compilers for CPUs can vectorise. This file is both OpenCL C and C++.
#ifndef MANDELSCOPE_MATHS_H
#define MANDELSCOPE_MATHS_H

#ifdef __OPENCL_VERSION__
#define MS_GLOBAL __global
// Mesa inlines every function itself. If LLVM has done so before, Mesa cannot split the structs,
// and keeps them in memory.
#if MESA
#define MS_FUNCTION
#else
#define MS_FUNCTION __attribute__((always_inline))
#endif
#define MS_SQRT native_sqrt
typedef long i64;
typedef ulong u64;
typedef uint u32;
#else
#include <bit>
#include <cmath>
#include <cstdint>
#define MS_GLOBAL
#define MS_FUNCTION [[gnu::always_inline]] inline
#define MS_SQRT std::sqrt
namespace mscope::kernel {
using i64 = int64_t;
using u64 = uint64_t;
using u32 = uint32_t;
MS_FUNCTION int as_int(float x) { return std::bit_cast<int>(x); }
MS_FUNCTION float as_float(int x) { return std::bit_cast<float>(x); }
#endif

MS_FUNCTION float bounded(float x, float low, float high) {
  const float above = x > low ? x : low;
  return above < high ? above : high;
}

// Right to 1e-7 for positive x. The library's log2 does not vectorise.
MS_FUNCTION float quick_log2(float x) {
  const int whole = (as_int(x) - 0x3f3504f3) >> 23;
  const float mantissa = as_float(as_int(x) - whole * (1 << 23));
  const float s = (mantissa - 1.0f) / (mantissa + 1.0f);
  const float t = s * s;
  return (float)whole + s * (2.8853901f + t * (0.9617967f + t * (0.5770780f + t * 0.4342559f)));
}

// The library's floor does not vectorise on every processor.
MS_FUNCTION int rounded_down(float x) { return (int)x - (x < (float)(int)x ? 1 : 0); }

// Given `?:` in its place, GCC moves the work for `a` or `b` into a branch, and cannot vectorise.
MS_FUNCTION float either(bool first, float a, float b) {
  const int mask = -(int)first;
  return as_float((as_int(a) & mask) | (as_int(b) & ~mask));
}

MS_FUNCTION float absolute_value(float x) { return x < 0.0f ? -x : x; }
MS_FUNCTION float quick_ln(float x) { return 0.69314718f * quick_log2(x); }

// The three functions below are Chebyshev interpolants, right to 5e-7. The library's own do not
// vectorise.
MS_FUNCTION float quick_exp2(float x) {
  const int whole = rounded_down(x + 0.5f);
  const float t = x - (float)whole;
  const float high = 0.0555032723f + t * (0.00961805668f + t * (0.00134004282f + t * 0.00015461f));
  return (1.0f + t * (0.693147207f + t * (0.240226509f + t * high))) *
         as_float((whole + 127) << 23);
}

// For x from 0 up.
MS_FUNCTION float quick_atan(float x) {
  const float t = either(x > 1.0f, 1.0f / x, x);
  const float u = t * t;
  const float high =
      0.0986886546f + u * (-0.0588297532f + u * (0.0237805186f - u * 0.00455979199f));
  const float angle =
      t *
      (0.999999882f + u * (-0.333318127f + u * (0.199669618f + u * (-0.140032902f + u * high))));
  return either(x > 1.0f, 1.57079633f - angle, angle);
}

MS_FUNCTION float sine_of_turns(float turns) {
  const float limited = bounded(turns, -1e6f, 1e6f);
  const float t = limited - (float)rounded_down(limited + 0.5f);
  const float u = t * t;
  const float high = -76.6141403f + u * (41.3413654f - u * 12.4688186f);
  return t * (6.28318491f + u * (-41.3415883f + u * (81.5999136f + u * high)));
}

#ifndef __OPENCL_VERSION__
}  // namespace mscope::kernel
#endif
#endif
