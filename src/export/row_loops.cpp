// Compiled once for each instruction set. The compiler vectorises the plain loops.
#include "export/row_loops.h"

#include <array>
#include <cmath>
#include <type_traits>
#include <vector>

#include "engine/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "export/row_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mscope::row_loops::HWY_NAMESPACE {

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

void add_weighted(const Light* row, float weight, size_t count, Light* sums) {
  const float* HWY_RESTRICT from = &row->r;
  float* HWY_RESTRICT to = &sums->r;
  for (size_t i = 0; i < 3 * count; ++i) to[i] += weight * from[i];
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

}  // namespace mscope::row_loops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mscope::row_loops {

HWY_EXPORT(add_weighted);
HWY_EXPORT(sum_across);
HWY_EXPORT(blend);
HWY_EXPORT(sample_line);
HWY_EXPORT(to_video);

void add_weighted(const Light* row, float weight, size_t count, Light* sums) {
  HWY_DYNAMIC_DISPATCH(add_weighted)(row, weight, count, sums);
}

void sum_across(const Light* columns, const int* first, const float* weights, int taps,
                size_t count, Light* light) {
  HWY_DYNAMIC_DISPATCH(sum_across)(columns, first, weights, taps, count, light);
}

void blend(const Light* other, const float* shares, float strength, size_t count, Light* light) {
  HWY_DYNAMIC_DISPATCH(blend)(other, shares, strength, count, light);
}

void sample_line(const Light* canvas, size_t stride, std::complex<double> start,
                 std::complex<double> step, size_t count, Light* light) {
  HWY_DYNAMIC_DISPATCH(sample_line)(canvas, stride, start, step, count, light);
}

void to_video(const Light* light, int y, int width, uint8_t* luma, uint8_t* blue, uint8_t* red) {
  HWY_DYNAMIC_DISPATCH(to_video)(light, y, width, luma, blue, red);
}

}  // namespace mscope::row_loops
#endif
