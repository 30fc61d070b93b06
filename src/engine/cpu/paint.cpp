// Plain loops over kernels/pixel.h, which the compiler vectorises once for each instruction set.
#include "engine/cpu/paint.h"

#include <algorithm>
#include <array>
#include <bit>

#include "engine/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/paint.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mscope::cpu::HWY_NAMESPACE {

using namespace kernel;

/// A row is coloured in pieces of this many pixels, which stay in the first cache.
constexpr int piece = 512;

struct Planes {
  alignas(64) std::array<float, piece> r, g, b;
};

template <bool waves>
void kalles_run(const ShadeParameters p, const ShadeTables* HWY_RESTRICT tables,
                const int64_t* HWY_RESTRICT counts, const float* HWY_RESTRICT fractions,
                const Neighbours to, ptrdiff_t length, float* HWY_RESTRICT r, float* HWY_RESTRICT g,
                float* HWY_RESTRICT b) {
  for (ptrdiff_t x = 0; x < length; ++x) {
    const Colour colour =
        colour_at(&p, tables, counts + x, fractions + x, to, {false, true, true, waves});
    r[x] = colour.r;
    g[x] = colour.g;
    b[x] = colour.b;
  }
}

/// The steps of kernel::colour_at are separate loops here. In one loop, each vector is so long a
/// chain that the processor cannot start on the next.
template <bool histogram, bool relief>
void mapped_run(const ShadeParameters p, const ShadeTables* HWY_RESTRICT tables,
                const int64_t* HWY_RESTRICT counts, const float* HWY_RESTRICT fractions,
                const Neighbours to, ptrdiff_t length, float* HWY_RESTRICT r, float* HWY_RESTRICT g,
                float* HWY_RESTRICT b) {
  alignas(64) std::array<float, piece> places;
  alignas(64) std::array<uint64_t, piece> pairs;
  for (ptrdiff_t x = 0; x < length; ++x) {
    places[x] = palette_place(mapped_position(&p, tables, counts[x], fractions[x], histogram));
  }
  for (ptrdiff_t x = 0; x < length; ++x) pairs[x] = entries_around(tables, places[x]);
  for (ptrdiff_t x = 0; x < length; ++x) {
    Colour colour = between_entries(&p, pairs[x], places[x]);
    if (relief) colour = with_relief(&p, colour, rises_at(&p, counts + x, fractions + x, to));
    colour = or_interior(&p, colour, counts[x]);
    r[x] = colour.r;
    g[x] = colour.g;
    b[x] = colour.b;
  }
}

auto colour_run_for(Parts parts) {
  if (parts.kalles) return parts.waves ? kalles_run<true> : kalles_run<false>;
  if (parts.relief) return parts.histogram ? mapped_run<true, true> : mapped_run<false, true>;
  return parts.histogram ? mapped_run<true, false> : mapped_run<false, false>;
}

/// How many of these pixels, from the first on, have the first one's level.
int length_of_level(const float* fractions, int most) {
  const int level = static_cast<int>(fractions[0]);
  int others = 0;
  for (int x = 0; x < most; ++x) others |= static_cast<int>(fractions[x]) ^ level;
  if (others == 0) return most;
  int length = 1;
  while (static_cast<int>(fractions[length]) == level) ++length;
  return length;
}

/// Gives the same colours as kernel::shade. So that the loop vectorises, it works in runs of pixels
/// that have the same offsets to their neighbours.
void colour_piece(const Shading& shading, const FrameView& frame, int y, int begin, int end,
                  Planes& planes) {
  const auto [width, height] = frame.size;
  const auto run = colour_run_for(parts_of(&shading.parameters));
  for (int x = begin, length = 0; x < end; x += length) {
    const size_t here = Size{width, y}.area() + x;
    const int level = static_cast<int>(frame.fractions[here]);
    length = end - x;
    if (shading.parameters.relief != 0) {
      for (const int change : {1 << level, width - (1 << level)}) {
        if (x < change) length = std::min(length, change - x);
      }
      length = length_of_level(frame.fractions + here, length);
    }
    run(shading.parameters, &shading.tables, frame.counts + here, frame.fractions + here,
        neighbours_of(x, y, level, width, height), length, &planes.r[x - begin],
        &planes.g[x - begin], &planes.b[x - begin]);
  }
}

void paint_row(const Shading& shading, const FrameView& frame, int y,
               uint32_t* HWY_RESTRICT pixels) {
  const int width = frame.size.width;
  const int64_t* HWY_RESTRICT counts = frame.counts + Size{width, y}.area();
  const float* HWY_RESTRICT fractions = frame.fractions + Size{width, y}.area();
  const int row = shading.parameters.first_row + y;
  Planes planes;
  for (int begin = 0; begin < width; begin += piece) {
    const int end = std::min(begin + piece, width);
    colour_piece(shading, frame, y, begin, end, planes);
    for (int x = begin; x < end; ++x) {
      const Colour colour{planes.r[x - begin], planes.g[x - begin], planes.b[x - begin]};
      pixels[x] = with_alpha(to_bytes(colour, x, row), counts[x], fractions[x]);
    }
  }
}

void add_light(const Shading& shading, const FrameView& frame, int y, int begin, int end,
               bool first, Light* HWY_RESTRICT sums) {
  if (first) std::fill_n(sums, end - begin, Light{});
  Planes planes;
  for (int from = begin; from < end; from += piece, sums += piece) {
    const int length = std::min(piece, end - from);
    colour_piece(shading, frame, y, from, from + length, planes);
    for (int i = 0; i < length; ++i) {
      const Light light = to_light({planes.r[i], planes.g[i], planes.b[i]});
      sums[i].r += light.r;
      sums[i].g += light.g;
      sums[i].b += light.b;
    }
  }
}

void paint_means(const Shading& shading, const Light* HWY_RESTRICT sums, int y, int width,
                 uint32_t* HWY_RESTRICT pixels) {
  const ShadeParameters p = shading.parameters;
  for (int x = 0; x < width; ++x) pixels[x] = mean_bytes(&p, sums[x], x, y);
}

void stream_pixels(const uint32_t* from, size_t count, uint32_t* to) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<uint32_t> d;
  const size_t lanes = hn::Lanes(d);
  constexpr size_t cache_line = 64;
  size_t i = 0;
  for (; i < count && std::bit_cast<uintptr_t>(to + i) % cache_line != 0; ++i) to[i] = from[i];
  for (; i + lanes <= count; i += lanes) hn::Stream(hn::LoadU(d, from + i), d, to + i);
  std::copy(from + i, from + count, to + i);
  hwy::FlushStream();
}

}  // namespace mscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mscope::cpu {

HWY_EXPORT(paint_row);
HWY_EXPORT(add_light);
HWY_EXPORT(paint_means);
HWY_EXPORT(stream_pixels);

void stream_pixels(const uint32_t* from, size_t count, uint32_t* to) {
  HWY_DYNAMIC_DISPATCH(stream_pixels)(from, count, to);
}

void paint_row(const Shading& shading, const FrameView& frame, int y, uint32_t* pixels) {
  HWY_DYNAMIC_DISPATCH(paint_row)(shading, frame, y, pixels);
}

void add_light(const Shading& shading, const FrameView& frame, int y, int begin, int end,
               bool first, Light* sums) {
  HWY_DYNAMIC_DISPATCH(add_light)(shading, frame, y, begin, end, first, sums);
}

void paint_means(const Shading& shading, const Light* sums, int y, int width, uint32_t* pixels) {
  HWY_DYNAMIC_DISPATCH(paint_means)(shading, sums, y, width, pixels);
}

}  // namespace mscope::cpu
#endif
