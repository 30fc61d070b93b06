#include "export/resampler.h"

#include <algorithm>
#include <span>

#include "export/row_loops.h"

namespace mscope {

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

void Resampler::row(int y, int begin, int end, std::vector<float>& columns, float* light) const {
  if (begin >= end) return;
  const size_t width = keyframe_->size.width;
  const size_t left = across_.first[begin];
  const size_t right = across_.first[end - 1] + across_.taps;
  columns.resize(row_loops::lanes * width);
  row_loops::sum_down(&keyframe_->texels[down_.first[y] * width + left], width, down_.weights_of(y),
                      down_.taps, right - left, &columns[row_loops::lanes * left]);
  row_loops::sum_across(columns.data(), &across_.first[begin], across_.weights_of(begin),
                        across_.taps, end - begin, light + row_loops::lanes * begin);
}

}  // namespace mscope
