// Compiled once for each instruction set. The compiler vectorises the plain loops.
#include "export/row_loops.h"

#include <array>
#include <cmath>
#include <type_traits>

#include "engine/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "export/row_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mscope::row_loops::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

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

template <class Taps>
void sum_bytes(const uint8_t* HWY_RESTRICT bytes, size_t stride, const float* HWY_RESTRICT weights,
               Taps taps, size_t count, float* HWY_RESTRICT light) {
  size_t i = 0;
  const auto sum_with = [&](auto d) HWY_ATTR {
    const hn::Rebind<uint8_t, decltype(d)> as_bytes;
    const hn::Rebind<int32_t, decltype(d)> as_integers;
    for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
      auto sum = hn::Zero(d);
      for (int tap = 0; tap < taps; ++tap) {
        const auto value = hn::ConvertTo(
            d, hn::PromoteTo(as_integers, hn::LoadU(as_bytes, bytes + tap * stride + i)));
        sum = hn::Add(sum, hn::Mul(hn::Mul(value, value), hn::Set(d, weights[tap])));
      }
      hn::StoreU(sum, d, light + i);
    }
  };
  sum_with(hn::ScalableTag<float>());
  sum_with(hn::CappedTag<float, lanes>());
}

void sum_down(const uint32_t* texels, size_t stride, const float* weights, int taps, size_t count,
              float* light) {
  with_known_taps(taps, [&](auto known) HWY_ATTR {
    sum_bytes(reinterpret_cast<const uint8_t*>(texels), lanes * stride, weights, known,
              lanes * count, light);
  });
}

template <class Taps>
void sum_pixels(const float* HWY_RESTRICT columns, const int* HWY_RESTRICT first,
                const float* HWY_RESTRICT weights, Taps taps, size_t count,
                float* HWY_RESTRICT light) {
  const hn::CappedTag<float, lanes> d;
  for (size_t x = 0; x < count; ++x, weights += taps) {
    for (size_t lane = 0; lane < lanes; lane += hn::Lanes(d)) {
      const float* sources = columns + lanes * first[x] + lane;
      auto sum = hn::Mul(hn::LoadU(d, sources), hn::Set(d, weights[0]));
      for (int tap = 1; tap < taps; ++tap) {
        sum = hn::Add(sum, hn::Mul(hn::LoadU(d, sources + lanes * tap), hn::Set(d, weights[tap])));
      }
      hn::StoreU(sum, d, light + lanes * x + lane);
    }
  }
}

void sum_across(const float* columns, const int* first, const float* weights, int taps,
                size_t count, float* light) {
  with_known_taps(
      taps, [&](auto known) HWY_ATTR { sum_pixels(columns, first, weights, known, count, light); });
}

void blend(const float* HWY_RESTRICT other, const float* HWY_RESTRICT shares, float strength,
           size_t count, float* HWY_RESTRICT light) {
  for (size_t x = 0; x < count; ++x) {
    const float weight = strength * shares[x];
    for (size_t lane = 0; lane < lanes; ++lane) {
      const size_t i = lanes * x + lane;
      light[i] = (1 - weight) * light[i] + weight * other[i];
    }
  }
}

void to_video(float* HWY_RESTRICT light, size_t width, uint8_t* HWY_RESTRICT luma,
              uint8_t* HWY_RESTRICT blue, uint8_t* HWY_RESTRICT red) {
  constexpr float red_share = 0.2126F;
  constexpr float blue_share = 0.0722F;
  constexpr float green_share = 1 - red_share - blue_share;
  for (size_t i = 0; i < 2 * lanes * width; ++i) light[i] = std::sqrt(light[i]) * (1.0F / 255);
  // The halves added to 16 and 128 turn truncation into rounding.
  for (size_t x = 0; x < 2 * width; ++x) {
    const float* rgb = light + lanes * x;
    luma[x] = static_cast<uint8_t>(
        16.5F + 219 * (red_share * rgb[0] + green_share * rgb[1] + blue_share * rgb[2]));
  }
  for (size_t i = 0; i < lanes * width; ++i) light[i] += light[lanes * width + i];
  for (size_t x = 0; x < width / 2; ++x) {
    const float* pair = light + 2 * lanes * x;
    const std::array sum{pair[0] + pair[lanes], pair[1] + pair[lanes + 1],
                         pair[2] + pair[lanes + 2]};
    const float grey = red_share * sum[0] + green_share * sum[1] + blue_share * sum[2];
    blue[x] = static_cast<uint8_t>(128.5F + 112 / (4 * (1 - blue_share)) * (sum[2] - grey));
    red[x] = static_cast<uint8_t>(128.5F + 112 / (4 * (1 - red_share)) * (sum[0] - grey));
  }
}

}  // namespace mscope::row_loops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mscope::row_loops {

HWY_EXPORT(sum_down);
HWY_EXPORT(sum_across);
HWY_EXPORT(blend);
HWY_EXPORT(to_video);

void sum_down(const uint32_t* texels, size_t stride, const float* weights, int taps, size_t count,
              float* light) {
  HWY_DYNAMIC_DISPATCH(sum_down)(texels, stride, weights, taps, count, light);
}

void sum_across(const float* columns, const int* first, const float* weights, int taps,
                size_t count, float* light) {
  HWY_DYNAMIC_DISPATCH(sum_across)(columns, first, weights, taps, count, light);
}

void blend(const float* other, const float* shares, float strength, size_t count, float* light) {
  HWY_DYNAMIC_DISPATCH(blend)(other, shares, strength, count, light);
}

void to_video(float* light, size_t width, uint8_t* luma, uint8_t* blue, uint8_t* red) {
  HWY_DYNAMIC_DISPATCH(to_video)(light, width, luma, blue, red);
}

}  // namespace mscope::row_loops
#endif
