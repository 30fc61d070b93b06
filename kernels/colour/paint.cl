// Kernels on a whole frame of escape data: colouring, anti-aliasing, panning and sampling.

CHECK_SIZE(ShadeParameters, sizeof(ShadeParameters) == SHADE_PARAMETERS_BYTES);
CHECK_SIZE(ShadeTables, sizeof(ShadeTables) == SHADE_TABLES_BYTES);

#define AS_INPUT(type, name, pending) , __global const type *name
#define FRAME_PARAMETERS const int2 size FOR_EACH_CHANNEL(AS_INPUT)

#define PAINT_PARAMETERS \
  FRAME_PARAMETERS, const ShadeParameters parameters, __global const ShadeTables *tables

#define PIXEL_OR_RETURN           \
  const int x = get_global_id(0); \
  const int y = get_global_id(1); \
  if (x >= size.x || y >= size.y) return

MS_FUNCTION uint painted(PAINT_PARAMETERS, __global const Light* sums, int x, int y) {
  if (parameters.pattern != 0) return pattern_colour(x, y, parameters.pattern);
  const int here = y * size.x + x;
  if (parameters.samples != 0) return mean_bytes(&parameters, sums[here], x, y);
  const Colour colour = shade(&parameters, tables CHANNEL_ARGUMENTS, x, y, size.x, size.y);
  return with_alpha(to_bytes(colour, x, parameters.first_row + y), counts[here], fractions[here]);
}

__kernel void paint_buffer(LAUNCH_COUNTER, PAINT_PARAMETERS, __global const Light* sums, __global uint* pixels) {
  COUNT_LAUNCH;
  PIXEL_OR_RETURN;
  pixels[y * size.x + x] = painted(size CHANNEL_ARGUMENTS, parameters, tables, sums, x, y);
}

// A faster paint_buffer for CPUs, when the picture has no further steps or anti-aliasing. Each
// work-item paints a row, in a loop that is simple enough for a compiler to vectorise.
#define AS_RESTRICTED_INPUT(type, name, pending) , __global const type *restrict name
__kernel void paint_flat_rows(LAUNCH_COUNTER, const int2 size FOR_EACH_CHANNEL(AS_RESTRICTED_INPUT),
                              const ShadeParameters parameters,
                              __global const ShadeTables* restrict tables, __global uint* restrict pixels) {
  COUNT_LAUNCH;
  const int y = get_global_id(1);
  if (y >= size.y) return;
  const ShadeParameters p = parameters;
#define PAINT_ROW(with_histogram)                                                             \
  for (int x = 0, i = y * size.x; x < size.x; ++x, ++i) {                                     \
    const float turns = mapped_position(&p, tables, counts[i], fractions[i], with_histogram); \
    const Colour colour = palette_colour(&p, tables, turns);                                  \
    const uint bytes = to_bytes(or_interior(&p, colour, counts[i]), x, p.first_row + y);      \
    pixels[i] = with_alpha(bytes, counts[i], fractions[i]);                                   \
  }
  if (p.histogram_weight == 0.0f) {
    PAINT_ROW(false)
  } else {
    PAINT_ROW(true)
  }
}

#if HAS_IMAGES
// A driver may hold the texture as BGRA; write_imagef is right either way.
__kernel void paint_image(LAUNCH_COUNTER, PAINT_PARAMETERS, __global const Light* sums, __write_only image2d_t image) {
  COUNT_LAUNCH;
  PIXEL_OR_RETURN;
  const uint colour = painted(size CHANNEL_ARGUMENTS, parameters, tables, sums, x, y);
  const uint4 bytes = (uint4)(colour, colour >> 8, colour >> 16, colour >> 24) & (uint4)(255);
  write_imagef(image, (int2)(x, y), convert_float4(bytes) * (1.0f / 255.0f));
}
#endif

__kernel void accumulate(LAUNCH_COUNTER, PAINT_PARAMETERS, __global Light* sums, const int first) {
  COUNT_LAUNCH;
  PIXEL_OR_RETURN;
  Light sum = to_light(shade(&parameters, tables CHANNEL_ARGUMENTS, x, y, size.x, size.y));
  const int here = y * size.x + x;
  if (!first) {
    sum.r += sums[here].r;
    sum.g += sums[here].g;
    sum.b += sums[here].b;
  }
  sums[here] = sum;
}

// Fills a frame of `size` from another frame: pixel (x, y) is copied from origin + step * (x, y),
// or becomes pending if that lies outside the source. The two frames have the same channels.
#define AS_OUTPUT(type, name, pending) , __global type *new_##name
#define COPY_PIXEL(type, name, pending) \
  if (name != 0) new_##name[y * size.x + x] = in_frame ? name[from.y * from_size.x + from.x] : pending;
__kernel void resample(LAUNCH_COUNTER, FRAME_PARAMETERS, const int2 from_size, const int2 origin,
                       const int step FOR_EACH_CHANNEL(AS_OUTPUT)) {
  COUNT_LAUNCH;
  PIXEL_OR_RETURN;
  const int2 from = origin + step * (int2)(x, y);
  const bool in_frame = from.x >= 0 && from.y >= 0 && from.x < from_size.x && from.y < from_size.y;
  FOR_EACH_CHANNEL(COPY_PIXEL)
}
