// What the iteration kernels share.

// |x + iy|^2, as a real.
#define NORM(x, y) MULTIPLY_ADD(ROUNDED(x), ROUNDED(x), ROUNDED(y) * ROUNDED(y))

// The escape test compares SIZE with ESCAPE_SIZE, in such a way that NaN counts as an escape.
#define SIZE_SCALE (QUADRATIC ? 1.0f : GENERAL_SIZE_SCALE)
#define SCALED(x) (ROUNDED(x) * SIZE_SCALE)
#define SIZE(x, y) MULTIPLY_ADD(SCALED(x), SCALED(x), SCALED(y) * SCALED(y))
#define ESCAPE_SIZE (ESCAPE_NORM * SIZE_SCALE * SIZE_SCALE)

#define NEXT_PHASE(phase) (PHASES == 1 || (phase) + 1 == PHASES ? 0 : (phase) + 1)

// Macros unroll the loops, because some compilers ignore a request to unroll.
#define TIMES_4(code) code code code code
#define TIMES_16(code) TIMES_4(TIMES_4(code))

// A step in pairs is so long that unrolling would only slow the compiler.
#if PAIRED
#define BLOCK_OF_STEPS(type, x, y, cx, cy) \
  for (int made = 0; made < BLOCK; ++made) STEP(type, made % PHASES, x, y, cx, cy)
#else
#define BLOCK_OF_STEPS UNROLLED_BLOCK
#endif

// Without a work-group's size, Mesa compiles a kernel for each width of Intel's vectors, and the
// widest spills.
#if MESA
#define KERNEL_FOR_GROUPS __kernel __attribute__((reqd_work_group_size(GROUP_WIDTH, GROUP_HEIGHT, 1)))
#else
#define KERNEL_FOR_GROUPS __kernel
#endif

// Every kernel counts its launches, so that the host can tell when a driver has dropped one.
#define LAUNCH_COUNTER __global uint *launch_counter
#define COUNT_LAUNCH \
  if (get_global_id(0) == 0 && get_global_id(1) == 0) ++*launch_counter

// These put every channel into a list of parameters or arguments. Each starts with a comma.
#define AS_PARAMETER(type, name, pending) , __global type *name
#define AS_ARGUMENT(type, name, pending) , name
#define CHANNEL_PARAMETERS FOR_EACH_CHANNEL(AS_PARAMETER)
#define CHANNEL_ARGUMENTS FOR_EACH_CHANNEL(AS_ARGUMENT)

// The build stops if the device's compiler makes a struct of another size than the host expects.
#define CHECK_SIZE(type, holds) typedef char size_of_##type##_must_match_the_host[(holds) ? 1 : -1]
CHECK_SIZE(Launch, sizeof(Launch) == LAUNCH_BYTES);

#define LAUNCH_PARAMETERS const Launch launch CHANNEL_PARAMETERS, __global uint *unfinished
#define LAUNCH_ARGUMENTS launch CHANNEL_ARGUMENTS, unfinished

// A `part`, RE or IM, of the point that lies u columns across and v rows down from the centre.
#define POINT(type, part, launch, u, v)                                    \
  PRODUCT_PLUS(type, NUMBER(type, u), SPREAD(type, part((launch).across)), \
               PRODUCT_PLUS(type, NUMBER(type, v), SPREAD(type, part((launch).down)), SPREAD(type, part((launch).centre))))

MS_FUNCTION int2 pixel_of(const Launch* launch, int column, int row) {
  return (int2)(launch->left + (column << launch->level), launch->top + (row << launch->level));
}

MS_FUNCTION Complex point_of(const Launch* launch, int2 pixel) {
  const real u = pixel.x + launch->first_x;
  const real v = pixel.y + launch->first_y;
  return (Complex)(POINT(Number, RE, *launch, u, v), POINT(Number, IM, *launch, u, v));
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
