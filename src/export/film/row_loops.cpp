// Compiled once for each instruction set. The compiler vectorises the plain loops.
#include "export/film/row_loops.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <type_traits>
#include <vector>

#include "engine/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "export/film/row_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mscope::film::HWY_NAMESPACE {

/// Eight for each of the palette's own entries, so that no step shows.
constexpr int table_steps = 8 * PALETTE_SIZE;
constexpr size_t piece_length = 256;

std::vector<Light> tabulate_light(const Shading& shading) {
  std::vector<Light> table(table_steps + 2, kernel::to_light(shading.parameters.interior));
  for (int step = 0; step < table_steps; ++step) {
    const float turns = (static_cast<float>(step) + 0.5F) / table_steps;
    table[step] =
        kernel::to_light(kernel::palette_colour(&shading.parameters, &shading.tables, turns));
  }
  return table;
}

/// The loops are separate, since one would be so long a chain that the processor stalls on it.
template <bool histogram>
void look_up_piece(const kernel::ShadeParameters p, const kernel::ShadeTables* HWY_RESTRICT tables,
                   const Light* HWY_RESTRICT table, float base, const float* HWY_RESTRICT rises,
                   size_t count, Light* HWY_RESTRICT light) {
  const auto distance = [&](size_t x) HWY_ATTR { return (base + rises[x]) * p.inverse_spread; };
  alignas(64) std::array<float, piece_length> levels;
  alignas(64) std::array<int, piece_length> steps;
  for (size_t x = 0; x < count; ++x) levels[x] = kernel::level_at(distance(x));
  for (size_t x = 0; x < count; ++x) {
    const float turns = kernel::position_at(&p, tables, distance(x), levels[x], histogram);
    const int step = kernel::rounded_down(kernel::bounded(turns, -2e5F, 2e5F) * table_steps);
    const int inside = -static_cast<int>(rises[x] < 0);
    steps[x] = (step & (table_steps - 1) & ~inside) | (table_steps & inside);
  }
  // One move of four floats is twice as fast as two that move three.
  HWY_UNROLL(4)
  for (size_t x = 0; x < count; ++x)
    std::memcpy(&light[x].r, &table[steps[x]].r, 4 * sizeof(float));
}

void look_up_light(const Shading& shading, const Light* table, int64_t least_count,
                   const float* rises, size_t count, Light* light) {
  const kernel::ShadeParameters& p = shading.parameters;
  const auto look_up = p.histogram_weight != 0 ? look_up_piece<true> : look_up_piece<false>;
  const float base = static_cast<float>(least_count - p.low) - p.low_fraction;
  for (size_t first = 0; first < count; first += piece_length) {
    look_up(p, &shading.tables, table, base, rises + first, std::min(piece_length, count - first),
            light + first);
  }
}

/// The channels of one pixel, and a float that fills the vector.
struct Pixel {
  alignas(16) std::array<float, 4> channels{};

  void add(const Light& light, float weight) {
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::CappedTag<float, 4> d;
    for (size_t lane = 0; lane < channels.size(); lane += hn::Lanes(d)) {
      const auto part = hn::Mul(hn::LoadU(d, &light.r + lane), hn::Set(d, weight));
      hn::Store(hn::Add(hn::Load(d, &channels[lane]), part), d, &channels[lane]);
    }
  }
  Light light() const { return {channels[0], channels[1], channels[2]}; }
};

/// Passes the usual numbers of taps as constants, so that the loops over them unroll.
template <int most = 8, class Work>
void with_known_taps(int taps, const Work& work) {
  if constexpr (most < 2) {
    work(taps);
  } else if (taps == most) {
    work(std::integral_constant<int, most>());
  } else {
    with_known_taps<most - 1>(taps, work);
  }
}

void sum_down(const Light* const* rows, const float* weights, int taps, size_t count, Light* sums) {
  namespace hn = hwy::HWY_NAMESPACE;
  float* const to = &sums->r;
  with_known_taps(taps, [&](auto known) HWY_ATTR {
    const auto sum_from = [&](auto d, size_t i) HWY_ATTR {
      for (; i + hn::Lanes(d) <= 3 * count; i += hn::Lanes(d)) {
        auto sum = hn::Zero(d);
        for (int tap = 0; tap < known; ++tap)
          sum = hn::Add(sum, hn::Mul(hn::LoadU(d, &rows[tap]->r + i), hn::Set(d, weights[tap])));
        hn::StoreU(sum, d, to + i);
      }
      return i;
    };
    sum_from(hn::CappedTag<float, 1>(), sum_from(hn::ScalableTag<float>(), 0));
  });
}

void sum_across(const Light* columns, const int* first, const float* weights, int taps,
                size_t count, Light* light) {
  with_known_taps(taps, [&](auto known) HWY_ATTR {
    for (size_t x = 0; x < count; ++x) {
      Pixel sum;
      for (int tap = 0; tap < known; ++tap)
        sum.add(columns[first[x] + tap], weights[x * known + tap]);
      light[x] = sum.light();
    }
  });
}

void blend(const Light* HWY_RESTRICT other, const float* HWY_RESTRICT shares, float strength,
           size_t count, Light* HWY_RESTRICT light) {
  for (size_t x = 0; x < count; ++x) {
    const float weight = strength * shares[x];
    light[x] = {(1 - weight) * light[x].r + weight * other[x].r,
                (1 - weight) * light[x].g + weight * other[x].g,
                (1 - weight) * light[x].b + weight * other[x].b};
  }
}

std::array<float, 4> catmull_rom(float t) {
  return {t * (-0.5F + t * (1 - 0.5F * t)), 1 + t * t * (1.5F * t - 2.5F),
          t * (0.5F + t * (2 - 1.5F * t)), t * t * (0.5F * t - 0.5F)};
}

void sample_line(const Light* canvas, size_t stride, std::complex<double> start,
                 std::complex<double> step, size_t count, Light* light) {
  for (size_t i = 0; i < count; ++i) {
    const std::complex<double> point = start + step * static_cast<double>(i);
    const auto x = static_cast<int>(point.real());
    const auto y = static_cast<int>(point.imag());
    const auto across = catmull_rom(static_cast<float>(point.real() - x));
    const auto down = catmull_rom(static_cast<float>(point.imag() - y));
    const Light* corner = canvas + (y - 1) * stride + x - 1;
    Pixel sum;
    for (size_t row = 0; row < 4; ++row) {
      Pixel line;
      for (size_t column = 0; column < 4; ++column)
        line.add(corner[row * stride + column], across[column]);
      for (size_t lane = 0; lane < 4; ++lane) sum.channels[lane] += down[row] * line.channels[lane];
    }
    light[i] = sum.light();
  }
}

void to_video(const Light* light, int y, int width, uint8_t* HWY_RESTRICT luma,
              uint8_t* HWY_RESTRICT blue, uint8_t* HWY_RESTRICT red) {
  constexpr float red_share = 0.2126F;
  constexpr float blue_share = 0.0722F;
  constexpr float green_share = 1 - red_share - blue_share;
  const size_t row_floats = size_t{3} * width;
  std::vector<float> encoded(2 * row_floats);
  float* HWY_RESTRICT levels = encoded.data();
  const float* HWY_RESTRICT linear = &light->r;
  for (size_t i = 0; i < 2 * row_floats; ++i) levels[i] = kernel::srgb_encoded(linear[i]);
  for (int row = 0; row < 2; ++row) {
    for (ptrdiff_t x = 0; x < width; ++x) {
      const float* rgb = levels + row * row_floats + 3 * x;
      const float grey = red_share * rgb[0] + green_share * rgb[1] + blue_share * rgb[2];
      luma[ptrdiff_t{row} * width + x] =
          static_cast<uint8_t>(16 + 219 * grey + kernel::dither_at(static_cast<int>(x), y + row));
    }
  }
  for (size_t i = 0; i < row_floats; ++i) levels[i] += levels[row_floats + i];
  for (ptrdiff_t x = 0; x < width / 2; ++x) {
    const float* pair = levels + 6 * x;
    const std::array sum{pair[0] + pair[3], pair[1] + pair[4], pair[2] + pair[5]};
    const float grey = red_share * sum[0] + green_share * sum[1] + blue_share * sum[2];
    const float middle = 128 + kernel::dither_at(static_cast<int>(x), y / 2);
    blue[x] = static_cast<uint8_t>(middle + 112 / (4 * (1 - blue_share)) * (sum[2] - grey));
    red[x] = static_cast<uint8_t>(middle + 112 / (4 * (1 - red_share)) * (sum[0] - grey));
  }
}

const RowLoops* loops() {
  static constexpr RowLoops all{tabulate_light, look_up_light, sum_down, sum_across,
                                blend,          sample_line,   to_video};
  return &all;
}

}  // namespace mscope::film::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mscope {

namespace film {
HWY_EXPORT(loops);
}

const RowLoops& row_loops() {
  using namespace film;
  return *HWY_DYNAMIC_DISPATCH(loops)();
}

}  // namespace mscope
#endif
