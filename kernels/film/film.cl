// Kernels that keep a film on the device, from a keyframe's escape data to the encoder's pixels.

// Copies a band into a keyframe, `start` pixels on. Pixels that ran out of iterations get the count
// `undecided`. The two may be the same frame.
#define KEEP_PIXEL(type, name, pending) \
  if (name != 0) new_##name[start + here] = name[here];
__kernel void keep_band(LAUNCH_COUNTER, FRAME_PARAMETERS, const int start,
                        const long undecided FOR_EACH_CHANNEL(AS_OUTPUT)) {
  COUNT_LAUNCH;
  PIXEL_OR_RETURN;
  const int here = y * size.x + x;
  FOR_EACH_CHANNEL(KEEP_PIXEL)
  if (counts[here] == COUNT_AT_LIMIT) new_counts[start + here] = undecided;
}

// Colours the part of a frame from `corner` on, into texels that are `start` further on.
__kernel void paint_texels(LAUNCH_COUNTER, PAINT_PARAMETERS, const int2 corner, const int start,
                           __global Texel* texels) {
  COUNT_LAUNCH;
  const int x = corner.x + get_global_id(0);
  const int y = corner.y + get_global_id(1);
  if (x >= size.x || y >= size.y) return;
  texels[start + y * size.x + x] =
      to_texel(to_light(shade(&parameters, tables CHANNEL_ARGUMENTS, x, y, size.x, size.y)));
}

__kernel void expose(LAUNCH_COUNTER, const int2 size, const MixParameters p,
                     __global const Texel* outer, __global const Texel* inner,
                     __global Light* sums) {
  COUNT_LAUNCH;
  PIXEL_OR_RETURN;
  const float across = from_middle(x, size.x);
  const float down = from_middle(y, size.y);
  const float share = inner_share_at(&p, across, down);
  Light sum = {0.0f, 0.0f, 0.0f};
  if (!p.first) sum = sums[y * size.x + x];
  if (share < 1.0f) {
    sum = plus_light(sum, filtered_light(&p.outer, outer, 0, p.outer.width, across, down),
                     p.weight * (1.0f - share));
  }
  if (share > 0.0f) {
    sum = plus_light(sum, filtered_light(&p.inner, inner, 0, p.inner.width, across, down),
                     p.weight * share);
  }
  sums[y * size.x + x] = sum;
}

MS_FUNCTION void store_sample(const VideoParameters* p, __global uchar* planes, int index, int sample) {
  if (p->extra_bits == 0) {
    planes[index] = sample;
  } else {
    ((__global ushort*)planes)[index] = sample;
  }
}

// A work-item takes the pixels of one sample of chroma.
__kernel void to_planes(LAUNCH_COUNTER, const int2 size, const VideoParameters p,
                        __global const Light* sums, __global uchar* planes) {
  COUNT_LAUNCH;
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  if (2 * column >= size.x || row * p.chroma_rows >= size.y) return;
  Colour mean = {0.0f, 0.0f, 0.0f};
  for (int i = 0; i < 2 * p.chroma_rows; ++i) {
    const int x = 2 * column + (i & 1);
    const int y = row * p.chroma_rows + (i >> 1);
    const Colour colour = mean_colour(sums[y * size.x + x], 1.0f);
    store_sample(&p, planes, y * size.x + x, luma_sample(&p, colour, x, y));
    mean = mixed_colour(mean, colour, 1.0f / (float)(i + 1));
  }
  const int blue = chroma_start(row, size.x, size.y) + column;
  store_sample(&p, planes, blue, blue_sample(&p, mean, column, row));
  store_sample(&p, planes, blue + chroma_area(&p, size.x, size.y), red_sample(&p, mean, column, row));
}

__kernel void to_texels(LAUNCH_COUNTER, const int2 size, __global const Light* sums,
                        __global Texel* texels) {
  COUNT_LAUNCH;
  PIXEL_OR_RETURN;
  texels[y * size.x + x] = to_texel(sums[y * size.x + x]);
}
