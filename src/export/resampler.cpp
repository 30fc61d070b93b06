#include "export/resampler.h"

#include <algorithm>
#include <span>

namespace mscope {

namespace {

constexpr size_t channels = 4;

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

}  // namespace

Resampler::Resampler(Size output) : output_(output) {}

void Resampler::Axis::lay_out(int pixels, int texels, double coverage) {
  const double step = texels / (pixels * coverage);
  taps = std::min(static_cast<int>(std::ceil(2 * step)), texels);
  first.resize(pixels);
  weights.resize(static_cast<size_t>(pixels) * taps);
  for (int pixel = 0; pixel < pixels; ++pixel) {
    const double middle = (pixel + 0.5 - pixels / 2.0) * step + texels / 2.0 - 0.5;
    first[pixel] = std::clamp(static_cast<int>(std::floor(middle - step)) + 1, 0, texels - taps);
    const std::span own(&weights[static_cast<size_t>(pixel) * taps], taps);
    float sum = 0;
    for (int tap = 0; tap < taps; ++tap) {
      own[tap] = static_cast<float>(std::max(0.0, step - std::abs(first[pixel] + tap - middle)));
      sum += own[tap];
    }
    for (float& weight : own) weight /= std::max(sum, 1e-9F);
  }
}

void Resampler::place(const Keyframe& keyframe, double coverage) {
  keyframe_ = &keyframe;
  across_.lay_out(output_.width, keyframe.size.width, coverage);
  down_.lay_out(output_.height, keyframe.size.height, coverage);
}

void Resampler::sum_columns(int y, size_t begin, size_t end, float* columns) const {
  const size_t stride = channels * keyframe_->size.width;
  const uint8_t* top =
      reinterpret_cast<const uint8_t*>(keyframe_->texels.get()) + down_.first[y] * stride;
  const float* weights = &down_.weights[static_cast<size_t>(y) * down_.taps];
  with_known_taps(down_.taps, [=](auto taps) {
    float* __restrict sums = columns;
    for (size_t i = channels * begin; i < channels * end; ++i) {
      float sum = 0;
      for (int tap = 0; tap < taps; ++tap) {
        const uint8_t value = top[tap * stride + i];
        sum += weights[tap] * static_cast<float>(value * value);
      }
      sums[i] = sum * (1.0F / (255 * 255));
    }
  });
}

void Resampler::row(int y, int begin, int end, std::vector<float>& columns, Light* out) const {
  if (begin >= end) return;
  columns.resize(channels * keyframe_->size.width);
  sum_columns(y, across_.first[begin], across_.first[end - 1] + across_.taps, columns.data());
  with_known_taps(across_.taps, [&](auto taps) {
    for (int x = begin; x < end; ++x) {
      const float* weights = &across_.weights[static_cast<size_t>(x) * taps];
      const float* sources = &columns[channels * across_.first[x]];
      Light sum;
      for (int tap = 0; tap < taps; ++tap) {
        sum.add(Light::at(sources + channels * tap), weights[tap]);
      }
      out[x] = sum;
    }
  });
}

}  // namespace mscope
