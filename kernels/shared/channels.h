// The channels of escape data. This file is both OpenCL C and C++.
#ifndef MANDELSCOPE_CHANNELS_H
#define MANDELSCOPE_CHANNELS_H

#ifndef __OPENCL_VERSION__
#include "kernels/shared/maths.h"
namespace mscope::kernel {
#endif

#define ESCAPE_NORM 65536
// A step of degree 16 can take |z|^2 to 2^256. So for every formula but z^2 + c, the parts of z are
// multiplied by this before they are squared to test for an escape.
#define GENERAL_SIZE_SCALE 0x1p-64f

// What stands in place of a count for a pixel that has not escaped.
#define COUNT_INSIDE (-1)
#define COUNT_AT_LIMIT (-2)
#define COUNT_PENDING (-3)

// What may stand in place of a colour number: the interior's colour, the count, or a colour that no
// logarithm changes. Colour N is NUMBER_OF_COLOUR_0 - N.
#define NUMBER_OF_INTERIOR (-1)
#define NUMBER_OF_COUNT (-2)
#define NUMBER_OF_COLOUR_0 (-3)

// X(type, name, the value for a pixel that is not computed yet), once for each channel.
//
// counts: the least n with |z_n| > 256, or one of the values above.
// fractions: from 0 to 1, such that count + fraction is continuous across the picture. In a picture
//   that is still coarse, k is added for a pixel that stands for a block of 2^k x 2^k.
//
// The others exist only while a job's Traces ask for them, and are null pointers otherwise.
//
// angles: the argument of the escaped z, in turns from 0 to 1.
// distances_x, distances_y: a vector in pixels, with x to the right and y down. Its length is the
//   analytic estimate of the distance to the set, |z| ln|z| / |dz/dpixel|, and it points away from
//   the set. It is 0 for a pixel that is infinitely near the set, or did not escape.
// patterns: from 0 to 1, and continuous across the bands. Stripes are about 0.5 on average, and a
//   trap is near 1 where one of the last steps came close to its shape.
// periods: the period of the cycle that a pixel has settled on, and otherwise 0.
// colour_numbers: the whole number that Fractint colours the pixel by, or one of the values above.
//
// Storage, copying, panning and the kernels' parameters all follow from this list. A new channel
// needs a line here and in channels_of() of src/fractal/escape_data.h, and its value in
// store_trace() of kernels/iterate/trace.cl and src/engine/cpu/trace-inl.h. Colouring and file
// writers take the channels that they use by name.
#define FOR_EACH_CHANNEL(X)     \
  X(i64, counts, COUNT_PENDING) \
  X(float, fractions, 0.0f)     \
  X(float, angles, 0.0f)        \
  X(float, distances_x, 0.0f)   \
  X(float, distances_y, 0.0f)   \
  X(float, patterns, 0.0f)      \
  X(float, periods, 0.0f)       \
  X(float, colour_numbers, 0.0f)

// One pixel's place and values.
#define AS_MEMBER(type, name, pending) type name;
typedef struct {
  int x, y;
  FOR_EACH_CHANNEL(AS_MEMBER)
} Sample;

// The value of the `fractions` channel. Its fractional part smooths the count. Its whole part is
// the pixel's level: the pixel stands for a block of 2^level x 2^level. `size` is |scale z|^2 after
// the escaping step, and `degree` is that step's.
MS_FUNCTION float stored_fraction(i64 count, float size, float scale, int degree, int level) {
  // Above degree 16 the size can overflow, to infinity or to a NaN of either sign.
  const float finite = size < 0x1.fffffep127f ? size : 0x1.fffffep127f;
  const float log_norm = quick_log2(finite) - 2.0f * quick_log2(scale);
  const float fraction = 1.0f + (4.0f - quick_log2(log_norm)) * (1.0f / quick_log2((float)degree));
  return bounded(fraction, 0.0f, count < 0 ? 0.0f : 0.999999f) + (float)level;
}

#ifndef __OPENCL_VERSION__
}  // namespace mscope::kernel
#endif
#endif
