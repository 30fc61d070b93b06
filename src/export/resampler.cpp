#include "export/resampler.h"

#include <algorithm>

namespace mscope {

namespace {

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

Resampler::Resampler(Size output) : output_(output), colours_(size_t{Texel::inside} + 1) {}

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

void Resampler::colour(size_t block, const Shading& shading) {
  const auto store = [&](size_t level, int64_t count, float fraction) {
    const uint32_t colour =
        kernel::flat_colour(&shading.parameters, &shading.tables, count, fraction);
    for (int c = 0; c < 3; ++c) {
      const float value = static_cast<float>(colour >> 8 * c & 255) * (1.0F / 255);
      colours_[level].lanes[c] = keyframe_->has_relief ? value : value * value;
    }
  };
  if (block == 0) store(Texel::inside, count_inside, 0);
  const LevelRange used = keyframe_->used;
  const auto start_of = [&](size_t i) {
    return used.begin + std::max(used.end - used.begin, 0) * i / colour_blocks;
  };
  for (size_t level = start_of(block); level < start_of(block + 1); ++level) {
    const double count = std::clamp(keyframe_->count_of(static_cast<uint16_t>(level)), 0.0,
                                    static_cast<double>(max_iterations));
    const auto whole = static_cast<int64_t>(count);
    store(level, whole, std::min(static_cast<float>(count - static_cast<double>(whole)), 0.9999F));
  }
}

template <bool relief>
void Resampler::sum_columns(int y, int begin, int end, Light* columns) const {
  const size_t width = keyframe_->size.width;
  const Texel* top = &keyframe_->texels[down_.first[y] * width];
  const Light* colours = colours_.data();
  const float* weights = &down_.weights[static_cast<size_t>(y) * down_.taps];
  with_known_taps(down_.taps, [=](auto taps) {
    for (int x = begin; x < end; ++x) {
      Light sum;
      for (int tap = 0; tap < taps; ++tap) {
        const Texel texel = top[tap * width + x];
        Light light = colours[texel.level];
        if constexpr (relief) {
          const float lift = static_cast<float>(texel.black) * (1.0F / 255);
          const float scale = static_cast<float>(texel.white) * (1.0F / 255) - lift;
          for (float& lane : light.lanes) lane = (lift + scale * lane) * (lift + scale * lane);
        }
        sum.add(light, weights[tap]);
      }
      columns[x] = sum;
    }
  });
}

void Resampler::row(int y, int begin, int end, std::vector<Light>& columns, Light* out) const {
  if (begin >= end) return;
  columns.resize(keyframe_->size.width);
  (this->*(keyframe_->has_relief ? &Resampler::sum_columns<true> : &Resampler::sum_columns<false>))(
      y, across_.first[begin], across_.first[end - 1] + across_.taps, columns.data());
  with_known_taps(across_.taps, [&](auto taps) {
    for (int x = begin; x < end; ++x) {
      const float* weights = &across_.weights[static_cast<size_t>(x) * taps];
      const Light* sources = &columns[across_.first[x]];
      Light sum;
      for (int tap = 0; tap < taps; ++tap) sum.add(sources[tap], weights[tap]);
      out[x] = sum;
    }
  });
}

}  // namespace mscope
