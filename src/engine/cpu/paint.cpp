// Plain loops over kernels/colour/pixel.h, which the compiler vectorises once for each instruction
// set.
#include "engine/cpu/paint.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/simd_targets.h"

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

using Plane = std::array<float, piece>;

struct Planes {
  alignas(64) Plane r, g, b;
};

/// Pixels of one row that have the same offsets to their neighbours.
struct Run {
  size_t first;  ///< In the frame.
  ptrdiff_t length;
  Neighbours to;
};

/// Sets each pixel's colour to colour_of(x).
template <class ColourOf>
HWY_INLINE void fill(ptrdiff_t length, float* r, float* g, float* b, const ColourOf colour_of) {
  for (ptrdiff_t x = 0; x < length; ++x) {
    const Colour colour = colour_of(x);
    r[x] = colour.r;
    g[x] = colour.g;
    b[x] = colour.b;
  }
}

/// How far the pattern and the angle move each pixel along the palette.
void find_shifts(const ShadeParameters p, const FrameView& frame, const Run run,
                 float* HWY_RESTRICT shifts) {
  std::fill_n(shifts, run.length, 0.F);
  if (p.steps & STEP_PATTERN) {
    const float* patterns = frame.patterns + run.first;
    for (ptrdiff_t x = 0; x < run.length; ++x) shifts[x] += pattern_turns(&p.traced, patterns[x]);
  }
  if (p.steps & STEP_ANGLE) {
    const float* angles = frame.angles + run.first;
    const float* fractions = frame.fractions + run.first;
    for (ptrdiff_t x = 0; x < run.length; ++x)
      shifts[x] += angle_turns(&p, angles[x], fractions[x]);
  }
}

template <bool waves>
void look_up_kalles(const ShadeParameters p, const ShadeTables* HWY_RESTRICT tables,
                    const FrameView& frame, const Run run, const float* HWY_RESTRICT shifts,
                    float* HWY_RESTRICT r, float* HWY_RESTRICT g, float* HWY_RESTRICT b) {
  const int64_t* counts = frame.counts + run.first;
  const float* fractions = frame.fractions + run.first;
  alignas(64) Plane slopes{};
  if (p.steps & STEP_ANALYTIC_SLOPE) {
    const float* across = frame.distances_x + run.first;
    const float* down = frame.distances_y + run.first;
    for (ptrdiff_t x = 0; x < run.length; ++x) {
      slopes[x] = kalles_analytic_slope(&p.kalles, across[x], down[x]);
    }
  } else if (p.steps & STEP_NEIGHBOUR_SLOPE) {
    for (ptrdiff_t x = 0; x < run.length; ++x) {
      slopes[x] = kalles_slope(&p.kalles, rises_at(&p, counts + x, fractions + x, run.to));
    }
  }
  fill(run.length, r, g, b, [&](ptrdiff_t x) {
    const KallesValue value = kalles_value(&p, counts[x], fractions[x], slopes[x]);
    return or_interior(&p, kalles_colour(&p, tables, value, shifts[x], waves), counts[x]);
  });
}

/// The parts of the look-up are separate loops. In one loop, each vector is so long a chain that
/// the processor cannot start on the next.
template <bool histogram>
void look_up_mapped(const ShadeParameters p, const ShadeTables* HWY_RESTRICT tables,
                    const FrameView& frame, const Run run, const float* HWY_RESTRICT shifts,
                    float* HWY_RESTRICT r, float* HWY_RESTRICT g, float* HWY_RESTRICT b) {
  const int64_t* counts = frame.counts + run.first;
  const float* fractions = frame.fractions + run.first;
  alignas(64) Plane places;
  alignas(64) std::array<uint64_t, piece> pairs;
  for (ptrdiff_t x = 0; x < run.length; ++x) {
    places[x] =
        palette_place(mapped_position(&p, tables, counts[x], fractions[x], histogram) + shifts[x]);
  }
  for (ptrdiff_t x = 0; x < run.length; ++x) pairs[x] = entries_around(tables, places[x]);
  fill(run.length, r, g, b, [&](ptrdiff_t x) {
    return or_interior(&p, between_entries(&p, pairs[x], places[x]), counts[x]);
  });
}

using Indices = std::array<int, piece>;

void find_indices(const ShadeParameters p, const ShadeTables* HWY_RESTRICT tables,
                  const FrameView& frame, const Run run, int* HWY_RESTRICT indices) {
  const int64_t* counts = frame.counts + run.first;
  const float* fractions = frame.fractions + run.first;
  const float* numbers = p.steps & STEP_NUMBERS ? frame.colour_numbers + run.first : nullptr;
  for (ptrdiff_t x = 0; x < run.length; ++x) {
    indices[x] = p.steps & STEP_OUTLINES
                     ? outlined_index_at(&p, tables, counts, fractions, numbers, x, run.to)
                     : index_at(&p, tables, counts, fractions, numbers, x);
  }
}

void look_up_fractint(const ShadeParameters p, const ShadeTables* HWY_RESTRICT tables,
                      const FrameView& frame, const Run run, const float* HWY_RESTRICT shifts,
                      float* HWY_RESTRICT r, float* HWY_RESTRICT g, float* HWY_RESTRICT b) {
  alignas(64) Indices indices;
  find_indices(p, tables, frame, run, indices.data());
  fill(run.length, r, g, b,
       [&](ptrdiff_t x) { return fractint_colour(&p, tables, indices[x], shifts[x]); });
}

auto look_up_for(const ShadeParameters& p) {
  if (p.steps & STEP_FRACTINT) return look_up_fractint;
  if (p.steps & STEP_KALLES) {
    return p.kalles.wave_share > 0 ? look_up_kalles<true> : look_up_kalles<false>;
  }
  return p.histogram_weight != 0 ? look_up_mapped<true> : look_up_mapped<false>;
}

/// The steps of kernel::shade that follow the look-up. A plain colouring has none, so the look-up
/// paints the interior too.
void take_further_steps(const ShadeParameters p, const ShadeTables* HWY_RESTRICT tables,
                        const FrameView& frame, const Run run, float* HWY_RESTRICT r,
                        float* HWY_RESTRICT g, float* HWY_RESTRICT b) {
  const auto from_first = [&](const auto* channel) {
    return channel ? channel + run.first : nullptr;
  };
  const int64_t* counts = frame.counts + run.first;
  const float* fractions = frame.fractions + run.first;
  const float* angles = from_first(frame.angles);
  const float* across = from_first(frame.distances_x);
  const float* down = from_first(frame.distances_y);
  const float* patterns = from_first(frame.patterns);
  const float* periods = from_first(frame.periods);
  if (p.steps & STEP_PATTERN) {
    fill(run.length, r, g, b,
         [&](ptrdiff_t x) { return with_pattern(&p.traced, {r[x], g[x], b[x]}, patterns[x]); });
  }
  if (p.steps & STEP_TILES) {
    fill(run.length, r, g, b, [&](ptrdiff_t x) {
      return with_tiles(&p.traced, {r[x], g[x], b[x]}, angles[x], fractions[x]);
    });
  }
  if (p.steps & STEP_KALLES_SHADING) {
    fill(run.length, r, g, b, [&](ptrdiff_t x) {
      return with_slopes(&p.kalles, {r[x], g[x], b[x]},
                         rises_at(&p, counts + x, fractions + x, run.to));
    });
  }
  if (p.steps & STEP_NEIGHBOUR_RELIEF) {
    fill(run.length, r, g, b, [&](ptrdiff_t x) {
      return with_neighbour_relief(&p, {r[x], g[x], b[x]},
                                   rises_at(&p, counts + x, fractions + x, run.to));
    });
  }
  if (p.steps & STEP_ANALYTIC_RELIEF) {
    fill(run.length, r, g, b, [&](ptrdiff_t x) {
      return with_analytic_relief(&p, {r[x], g[x], b[x]}, across[x], down[x]);
    });
  }
  fill(run.length, r, g, b,
       [&](ptrdiff_t x) { return or_interior(&p, {r[x], g[x], b[x]}, counts[x]); });
  if (p.steps & STEP_FRACTINT) {
    alignas(64) Indices indices;
    find_indices(p, tables, frame, run, indices.data());
    fill(run.length, r, g, b, [&](ptrdiff_t x) {
      return or_fractint_inside(&p, tables, {r[x], g[x], b[x]}, indices[x], counts[x]);
    });
  }
  if (p.steps & STEP_PERIOD) {
    fill(run.length, r, g, b,
         [&](ptrdiff_t x) { return with_period(&p, tables, {r[x], g[x], b[x]}, periods[x]); });
  }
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
  const ShadeParameters& p = shading.parameters;
  shading.require_channels(frame.traces);
  for (int x = begin, length = 0; x < end; x += length) {
    const size_t here = Size{width, y}.area() + x;
    const int level = static_cast<int>(frame.fractions[here]);
    length = end - x;
    if (shading.needs_neighbours()) {
      for (const int change : {1 << level, width - (1 << level)}) {
        if (x < change) length = std::min(length, change - x);
      }
      length = length_of_level(frame.fractions + here, length);
    }
    const Run run{here, length, neighbours_of(x, y, level, width, height)};
    float* const r = &planes.r[x - begin];
    float* const g = &planes.g[x - begin];
    float* const b = &planes.b[x - begin];
    alignas(64) Plane shifts;
    find_shifts(p, frame, run, shifts.data());
    look_up_for(p)(p, &shading.tables, frame, run, shifts.data(), r, g, b);
    const bool is_plain_fractint = (p.steps & ~STEPS_OF_FRACTINT) == 0 && p.undecided == 0;
    if (p.steps != 0 && !is_plain_fractint)
      take_further_steps(p, &shading.tables, frame, run, r, g, b);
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
