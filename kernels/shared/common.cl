// What the iteration kernels share. The host defines DOUBLES, LANES and the HAS_* macros, and puts
// the formula's own macros first; see src/engine/opencl/formula_source.cpp.
// Literals are integers or floats, because a device without doubles may reject a double literal.

#if DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double2 real2;
typedef double4 real4;
typedef double8 real8;
typedef double16 real16;
#else
typedef float real;
typedef float2 real2;
typedef float4 real4;
typedef float8 real8;
typedef float16 real16;
#endif

// On a device with no fused multiply-add instruction, fma() is emulated at many times the cost.
#if HAS_FMA
#define MULTIPLY_ADD(a, b, c) fma(a, b, c)
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

#define NORM(x, y) MULTIPLY_ADD(x, x, (y) * (y))

// The escape test compares SIZE with ESCAPE_SIZE, in such a way that NaN counts as an escape.
#define SIZE_SCALE (QUADRATIC ? 1.0f : GENERAL_SIZE_SCALE)
#define SIZE(x, y) NORM((x) * SIZE_SCALE, (y) * SIZE_SCALE)
#define ESCAPE_SIZE (ESCAPE_NORM * SIZE_SCALE * SIZE_SCALE)

#define NEXT_PHASE(phase) (PHASES == 1 || (phase) + 1 == PHASES ? 0 : (phase) + 1)

// Macros unroll the loops, because some compilers ignore a request to unroll.
#define TIMES_4(code) code code code code
#define TIMES_16(code) TIMES_4(TIMES_4(code))

// Every kernel counts its launches, so that the host can tell when a driver has dropped one.
#define LAUNCH_COUNTER __global uint *launch_counter
#define COUNT_LAUNCH \
  if (get_global_id(0) == 0 && get_global_id(1) == 0) ++*launch_counter

// These put every channel into a list of parameters or arguments. Each starts with a comma.
#define AS_PARAMETER(type, name, pending) , __global type *name
#define AS_ARGUMENT(type, name, pending) , name
#define CHANNEL_PARAMETERS FOR_EACH_CHANNEL(AS_PARAMETER)
#define CHANNEL_ARGUMENTS FOR_EACH_CHANNEL(AS_ARGUMENT)

// The host passes the sizes of src/engine/opencl/kernel_structs.h. A mismatch stops the build.
#define CHECK_SIZE(type, holds) typedef char size_of_##type##_must_match_the_host[(holds) ? 1 : -1]

// The ReturnMap of src/fractal/skip/return_map.h. Complex numbers are pairs of reals.
typedef struct {
  real centre[2], gain[2];  // The gain is for a dc in the units of point_of().
  real bends[8];
  real inverse_scale[2];
  real cycle_tolerance, escape_size;
  int inverse_exponent;
  int period;  // 0 if there is no map.
} ReturnMap;

// The parameters of one launch on one tile. A launch's budget is the number of steps that each
// pixel may make before it pauses until the next launch.
typedef struct {
  long limit;
  long done;  // The sum of the budgets of the earlier launches on this tile.
  real centre_x, centre_y, across_x, across_y, down_x, down_y, first_x, first_y;
  real c_x, c_y, axis_x, axis_y, cycle_tolerance, padding;
  real c_tangents[4];  // The derivatives of c by the pixel's column and row.
  ReturnMap map;
  float down_over_across[2];
  int pattern, stripes, finds_period, more_padding;
  int left, top, right, bottom;
  int columns, rows;  // The number of samples: the tile's size divided by its stride.
  int level;
  int frame_width;
  int budget;
  int julia;
  int shortcuts;
  int exponent, dc_exponent, first_node;
  uint unfinished_before;  // The kernel raises *unfinished above this if any pixel pauses.
  int hands_off;
} Launch;

CHECK_SIZE(Launch, sizeof(Launch) == LAUNCH_BYTES);

#define LAUNCH_PARAMETERS const Launch launch CHANNEL_PARAMETERS, __global uint *unfinished
#define LAUNCH_ARGUMENTS launch CHANNEL_ARGUMENTS, unfinished

#define POINT_X(type, launch, u, v) \
  MULTIPLY_ADD(u, (type)((launch).across_x), MULTIPLY_ADD(v, (type)((launch).down_x), (type)((launch).centre_x)))
#define POINT_Y(type, launch, u, v) \
  MULTIPLY_ADD(u, (type)((launch).across_y), MULTIPLY_ADD(v, (type)((launch).down_y), (type)((launch).centre_y)))

MS_FUNCTION int2 pixel_of(const Launch* launch, int column, int row) {
  return (int2)(launch->left + (column << launch->level), launch->top + (row << launch->level));
}

MS_FUNCTION real2 point_of(const Launch* launch, int2 pixel) {
  const real u = pixel.x + launch->first_x;
  const real v = pixel.y + launch->first_y;
  return (real2)(POINT_X(real, *launch, u, v), POINT_Y(real, *launch, u, v));
}

MS_FUNCTION int index_of(const Launch* launch, int2 pixel) {
  return pixel.y * launch->frame_width + pixel.x;
}

MS_FUNCTION float fraction_of(long count, float size, int level) {
  const int degree = PHASES == 1 ? DEGREE : phase_degrees[(ulong)(count + PHASES - 1) % PHASES];
  return stored_fraction(count, size, SIZE_SCALE, degree, level);
}

// In a coarse tile, a sample fills its whole block.
#define FILL_BLOCK(launch, channel, pixel, value)                                                   \
  {                                                                                                 \
    const int first = index_of(launch, pixel);                                                      \
    channel[first] = value;                                                                         \
    if (launch->level != 0) {                                                                       \
      const int width = min(1 << launch->level, launch->right - pixel.x);                           \
      const int height = min(1 << launch->level, launch->bottom - pixel.y);                         \
      for (int y = 0; y < height; ++y) {                                                            \
        for (int x = 0; x < width; ++x) channel[first + y * launch->frame_width + x] = value;       \
      }                                                                                             \
    }                                                                                               \
  }

MS_FUNCTION void fill_block(const Launch* launch, __global float* channel, int2 pixel, float value) {
  FILL_BLOCK(launch, channel, pixel, value)
}

// Writes a sample's count and fraction.
MS_FUNCTION void store(const Launch* launch CHANNEL_PARAMETERS, int2 pixel, long count, float norm) {
  const long kept = count > launch->limit ? COUNT_AT_LIMIT : count;
  fill_block(launch, fractions, pixel, fraction_of(kept, norm, launch->level));
  FILL_BLOCK(launch, counts, pixel, kept)
}
