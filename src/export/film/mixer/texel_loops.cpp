// Compiled once for each instruction set. The compiler vectorises the plain loops.
#include "export/film/mixer/texel_loops.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <type_traits>

#include "base/simd_targets.h"
#include "export/film/mixer/mixer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "export/film/mixer/texel_loops.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mscope::film::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using namespace kernel;

/// Eight for each of the palette's own entries, so that no step shows.
constexpr int table_steps = 8 * PALETTE_SIZE;
/// Rows are worked on in pieces of this many, which stay in the first cache.
constexpr int piece = 256;

std::vector<Texel> tabulate(const Shading& shading) {
  const ShadeParameters p = shading.parameters;
  if (p.steps != 0) return {};
  std::vector<Texel> table(table_steps + 1, to_texel(to_light(p.interior)));
  for (int step = 0; step < table_steps; ++step) {
    const float turns = (static_cast<float>(step) + 0.5F) / table_steps;
    table[step] = to_texel(to_light(palette_colour(&p, &shading.tables, turns)));
  }
  return table;
}

/// The loops are separate, since one would be so long a chain that the processor stalls on it.
void look_up(const ShadeParameters p, const ShadeTables* HWY_RESTRICT tables,
             const Texel* HWY_RESTRICT table, const int64_t* HWY_RESTRICT counts,
             const float* HWY_RESTRICT fractions, ptrdiff_t count, Texel* HWY_RESTRICT texels) {
  alignas(64) std::array<float, piece> turns;
  alignas(64) std::array<float, piece> places;
  alignas(64) std::array<int, piece> steps;
  for (ptrdiff_t x = 0; x < count; ++x) turns[x] = distance_of(&p, counts[x], fractions[x]);
  for (ptrdiff_t x = 0; x < count; ++x) {
    const float level = level_at(turns[x]);
    turns[x] = position_at(&p, tables, turns[x], level, false);
    places[x] = histogram_place(&p, level);
    steps[x] = static_cast<int>(places[x]);
  }
  if (p.histogram_weight != 0) {
    // One load fetches a bin and the next.
    alignas(64) std::array<std::array<float, 2>, piece> pairs;
    for (ptrdiff_t x = 0; x < count; ++x)
      std::memcpy(&pairs[x], &tables->histogram[steps[x]], sizeof pairs[x]);
    for (ptrdiff_t x = 0; x < count; ++x) {
      const float here = pairs[x][0];
      const float next = pairs[x][1];
      turns[x] +=
          p.histogram_weight * (here + (next - here) * (places[x] - static_cast<float>(steps[x])));
    }
  }
  for (ptrdiff_t x = 0; x < count; ++x) {
    const int step = rounded_down(bounded(turns[x], -2e5F, 2e5F) * table_steps);
    const int inside = static_cast<int>(counts[x] >> 32) >> 31;
    steps[x] = (step & (table_steps - 1) & ~inside) | (table_steps & inside);
  }
  for (ptrdiff_t x = 0; x < count; ++x) texels[x] = table[steps[x]];
}

void paint(const Shading& shading, std::span<const Texel> table, const cpu::FrameView& frame, int y,
           int x, int count, Texel* HWY_RESTRICT texels) {
  const ShadeParameters& p = shading.parameters;
  for (const int end = x + count; x < end; x += piece, texels += piece) {
    const int length = std::min(piece, end - x);
    if (table.empty()) {
      alignas(64) std::array<Light, piece> light;
      cpu::add_light(shading, frame, y, x, x + length, true, light.data());
      for (int i = 0; i < length; ++i) texels[i] = to_texel(light[i]);
    } else {
      const size_t here = Size{frame.size.width, y}.area() + x;
      look_up(p, &shading.tables, table.data(), frame.counts + here, frame.fractions + here, length,
              texels);
    }
  }
}

/// A texel as four signed numbers.
constexpr size_t lanes_per_texel = 4;
const int16_t* numbers(const Texel* texels) { return reinterpret_cast<const int16_t*>(texels); }
int16_t* numbers(Texel* texels) { return reinterpret_cast<int16_t*>(texels); }

/// Calls step(d, i) for the numbers of `count` texels: a whole vector at a time, and then the rest.
template <class Step>
HWY_INLINE void for_numbers(size_t count, const Step& step) {
  const hn::ScalableTag<int16_t> wide;
  const hn::CappedTag<int16_t, lanes_per_texel> narrow;
  const size_t end = lanes_per_texel * count;
  size_t i = 0;
  for (; i + hn::Lanes(wide) <= end; i += hn::Lanes(wide)) step(wide, i);
  for (; i < end; i += hn::Lanes(narrow)) step(narrow, i);
}

/// Passes the usual numbers of taps as constants, so that the loops over them unroll.
template <int most = 8, class Work>
HWY_INLINE void with_known_taps(int taps, const Work& work) {
  if constexpr (most < 2) {
    work(taps);
  } else if (taps == most) {
    work(std::integral_constant<int, most>());
  } else {
    with_known_taps<most - 1>(taps, work);
  }
}

void sum_down(const Texel* top, size_t stride, const Texel* weights, int taps, size_t count,
              Texel* sums) {
  const int16_t* HWY_RESTRICT from = numbers(top);
  int16_t* HWY_RESTRICT to = numbers(sums);
  with_known_taps(taps, [&](auto known) HWY_ATTR {
    for_numbers(count, [&](auto d, size_t i) HWY_ATTR {
      auto sum = hn::Zero(d);
      for (int tap = 0; tap < known; ++tap) {
        const auto row = hn::LoadU(d, from + tap * stride * lanes_per_texel + i);
        sum =
            hn::Add(sum, hn::MulFixedPoint15(row, hn::Set(d, static_cast<int16_t>(weights[tap]))));
      }
      hn::StoreU(sum, d, to + i);
    });
  });
}

/// A pixel's weighted columns, added up as far as a vector's width allows.
template <class D, class Taps>
HWY_INLINE auto weighted_columns(D d, const Texel* columns, const Texel* weights, Taps taps) {
  auto sum = hn::Zero(d);
  for (size_t i = 0; i < lanes_per_texel * taps; i += hn::Lanes(d)) {
    sum = hn::Add(sum, hn::MulFixedPoint15(hn::LoadU(d, numbers(columns) + i),
                                           hn::LoadU(d, numbers(weights) + i)));
  }
  return sum;
}

void sum_across(const Texel* columns, const int* first, const Texel* weights, int taps,
                size_t count, Texel* pixels) {
  with_known_taps(taps, [&](auto known) HWY_ATTR {
    size_t x = 0;
#if HWY_TARGET != HWY_SCALAR
    // A vector holds two texels or four, and so many pixels are finished together.
    const hn::CappedTag<int16_t, 4 * lanes_per_texel> d;
    constexpr size_t together = hn::MaxLanes(decltype(d)()) / lanes_per_texel;
    const auto halves_added = [&](size_t a, size_t b) HWY_ATTR {
      const auto low = weighted_columns(d, columns + first[a], weights + a * known, known);
      const auto high = weighted_columns(d, columns + first[b], weights + b * known, known);
      return hn::Add(hn::ConcatLowerLower(d, high, low), hn::ConcatUpperUpper(d, high, low));
    };
    for (; x + together <= count; x += together) {
      auto sums = halves_added(x, x + together / 2);
      if constexpr (together == 4) {
        const hn::Repartition<uint64_t, decltype(d)> texels;
        const auto even = hn::BitCast(texels, sums);
        const auto odd = hn::BitCast(texels, halves_added(x + 1, x + 3));
        sums = hn::Add(hn::BitCast(d, hn::InterleaveLower(texels, even, odd)),
                       hn::BitCast(d, hn::InterleaveUpper(texels, even, odd)));
      }
      hn::StoreU(sums, d, numbers(pixels + x));
    }
#endif
    for (; x < count; ++x) {
      const hn::CappedTag<int16_t, lanes_per_texel> narrow;
      for (size_t lane = 0; lane < lanes_per_texel; lane += hn::Lanes(narrow)) {
        auto sum = hn::Zero(narrow);
        for (int tap = 0; tap < known; ++tap) {
          sum = hn::Add(sum, hn::MulFixedPoint15(
                                 hn::LoadU(narrow, numbers(columns + first[x] + tap) + lane),
                                 hn::LoadU(narrow, numbers(weights + x * known + tap) + lane)));
        }
        hn::StoreU(sum, narrow, numbers(pixels + x) + lane);
      }
    }
  });
}

/// The sum of a window of texels, by its rows' weights and then by its columns'.
HWY_INLINE Texel sum_window(const Texel* corner, size_t stride, const Texel* down, int rows,
                            const Texel* across, int columns) {
  const hn::CappedTag<int16_t, 4 * lanes_per_texel> d;
  Texel total = 0;
  for (size_t i = 0; i < lanes_per_texel * columns; i += hn::Lanes(d)) {
    auto sum = hn::Zero(d);
    for (int row = 0; row < rows; ++row) {
      sum = hn::Add(sum, hn::MulFixedPoint15(hn::LoadU(d, numbers(corner + row * stride) + i),
                                             hn::Set(d, static_cast<int16_t>(down[row]))));
    }
    std::array<int16_t, 4 * lanes_per_texel> lanes{};
    hn::StoreU(hn::MulFixedPoint15(sum, hn::LoadU(d, numbers(across) + i)), d,
               &lanes[i % lanes.size()]);
    const auto texels = std::bit_cast<std::array<Texel, 4>>(lanes);
    // No number carries into the next, since each sum is less than 2^15.
    total += texels[0] + texels[1] + texels[2] + texels[3];
  }
  return total;
}

void filter_turned(const Placement& placement, const FilterAxis& phases, TexelRows rows, Size frame,
                   Rect part, Texel* pixels) {
  const Placement own = placement;
  const auto in_phases = [](float offset, int texels) {
    return static_cast<int>((offset + 0.5F * static_cast<float>(texels - 1)) * FilterAxis::phases);
  };
  // The reads below jump from row to row, which the processor would not foresee.
  const Rect under = texels_under(own, frame, part);
  for (int v = under.y; v < under.y + under.height; ++v) {
    for (int u = under.x; u < under.x + under.width; u += 64 / sizeof(Texel))
      hwy::Prefetch(rows.at(u, v));
  }
  // Every window takes as many rows as the widest, since a wrong guess at a loop's end costs more.
  const int most_rows = std::ranges::max(phases.used);
  const int margin = phases.taps;
  for (int row = part.y; row < part.y + part.height; ++row) {
    const float y = from_middle(row, frame.height);
    for (int column = part.x; column < part.x + part.width; ++column) {
      const float x = from_middle(column, frame.width);
      const int across = in_phases(offset_across(&own, x, y), own.width);
      const int down = in_phases(offset_down(&own, x, y), own.height);
      const int u = across / FilterAxis::phases;
      const int v = down / FilterAxis::phases;
      if (std::min(u, v) < margin || u + margin >= own.width || v + margin >= own.height) {
        *pixels++ = to_texel(filtered_light(&own, rows.texels, rows.origin, rows.stride, x, y));
        continue;
      }
      const int i = across % FilterAxis::phases;
      const int j = down % FilterAxis::phases;
      *pixels++ = sum_window(rows.at(u + phases.first[i], v + phases.first[j]), rows.stride,
                             phases.weights_of(j), most_rows, phases.weights_of(i), phases.taps);
    }
  }
}

void blend(const Texel* other, const Texel* shares, Texel strength, size_t count, Texel* pixels) {
  for_numbers(count, [&](auto d, size_t i) HWY_ATTR {
    const auto share = hn::MulFixedPoint15(hn::LoadU(d, numbers(shares) + i),
                                           hn::Set(d, static_cast<int16_t>(strength)));
    const auto own = hn::LoadU(d, numbers(pixels) + i);
    const auto change = hn::MulFixedPoint15(hn::Sub(hn::LoadU(d, numbers(other) + i), own), share);
    hn::StoreU(hn::Add(own, change), d, numbers(pixels) + i);
  });
}

void accumulate(float weight, bool first, size_t count, Texel* HWY_RESTRICT pixels,
                Light* HWY_RESTRICT sums) {
  if (first) std::fill_n(sums, count, Light{});
  for (size_t x = 0; x < count; ++x) {
    sums[x] = plus_texel(sums[x], pixels[x], weight / TEXEL_WHITE);
    pixels[x] = to_texel(sums[x]);
  }
}

/// The sRGB level, in 65535ths, of each number that a texel can hold.
const uint16_t* encoded_levels() {
  static const std::vector<uint16_t> table = [] {
    std::vector<uint16_t> levels(1 << 16);
    for (size_t i = 0; i < levels.size(); ++i) {
      levels[i] = static_cast<uint16_t>(
          std::lround(65535 * srgb_encoded(static_cast<float>(i) / TEXEL_WHITE)));
    }
    return levels;
  }();
  return table.data();
}

/// The colours of a piece of a row.
struct Levels {
  alignas(64) std::array<uint16_t, piece> r, g, b;

  void encode(const Texel* HWY_RESTRICT pixels, int count) {
    const uint16_t* HWY_RESTRICT levels = encoded_levels();
    for (int x = 0; x < count; ++x) {
      r[x] = levels[pixels[x] & 0xffffU];
      g[x] = levels[pixels[x] >> 16U & 0xffffU];
      b[x] = levels[pixels[x] >> 32U & 0xffffU];
    }
  }
};

template <class Sample>
void write_planes(const VideoParameters p, const Texel* pixels, Rect tile, Size frame,
                  Sample* planes) {
  std::array<Levels, 2> rows;
  for (int y = tile.y; y < tile.y + tile.height; y += p.chroma_rows) {
    for (int left = tile.x; left < tile.x + tile.width; left += piece) {
      const int count = std::min(piece, tile.x + tile.width - left);
      for (int row = 0; row < p.chroma_rows; ++row) {
        Levels& own = rows[row];
        own.encode(pixels + Size{tile.width, y + row - tile.y}.area() + left - tile.x, count);
        Sample* HWY_RESTRICT luma = planes + Size{frame.width, y + row}.area() + left;
        for (int x = 0; x < count; ++x) {
          constexpr float unit = 1.F / 65535;
          const Colour colour{own.r[x] * unit, own.g[x] * unit, own.b[x] * unit};
          luma[x] = static_cast<Sample>(luma_sample(&p, colour, left + x, y + row));
        }
      }
      const Levels& above = rows[0];
      const Levels& below = rows[p.chroma_rows - 1];
      const int row = y / p.chroma_rows;
      Sample* HWY_RESTRICT blue = planes + chroma_start(row, frame.width, frame.height) + left / 2;
      Sample* HWY_RESTRICT red = blue + chroma_area(&p, frame.width, frame.height);
      for (ptrdiff_t x = 0; x < count / 2; ++x) {
        const auto mean = [x](const auto& a, const auto& b) HWY_ATTR {
          return static_cast<float>(a[2 * x] + a[2 * x + 1] + b[2 * x] + b[2 * x + 1]) *
                 (0.25F / 65535);
        };
        const Colour colour{mean(above.r, below.r), mean(above.g, below.g), mean(above.b, below.b)};
        const int column = left / 2 + static_cast<int>(x);
        blue[x] = static_cast<Sample>(blue_sample(&p, colour, column, row));
        red[x] = static_cast<Sample>(red_sample(&p, colour, column, row));
      }
    }
  }
}

void to_planes(const VideoParameters& video, const Texel* pixels, Rect tile, Size frame,
               void* planes) {
  if (video.extra_bits > 0)
    return write_planes(video, pixels, tile, frame, static_cast<uint16_t*>(planes));
  write_planes(video, pixels, tile, frame, static_cast<uint8_t*>(planes));
}

const TexelLoops* loops() {
  static constexpr TexelLoops all{tabulate,      paint, sum_down,   sum_across,
                                  filter_turned, blend, accumulate, to_planes};
  return &all;
}

}  // namespace mscope::film::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mscope {

namespace film {
HWY_EXPORT(loops);
}

const TexelLoops& texel_loops() {
  using namespace film;
  return *HWY_DYNAMIC_DISPATCH(loops)();
}

}  // namespace mscope
#endif
