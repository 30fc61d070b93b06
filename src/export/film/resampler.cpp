#include "export/film/resampler.h"

#include <algorithm>
#include <span>

#include "engine/cpu/paint.h"
#include "export/film/row_loops.h"

namespace mscope {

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

void Resampler::place(const Keyframe& keyframe, const Shading& shading, Size output,
                      double coverage) {
  keyframe_ = &keyframe;
  shading_ = shading.magnified(keyframe.size.height / (output.height * coverage));
  texel_size_ = output.height * coverage / keyframe.size.height;
  if (keyframe.is_compact()) table_ = row_loops().tabulate_light(shading);
  shaded_.clear();
  across_.lay_out(output.width, keyframe.size.width, coverage);
  down_.lay_out(output.height, keyframe.size.height, coverage);
}

void Resampler::run_shader(ShaderScene scene) {
  const auto middle = [](Size size) { return std::complex(size.width / 2.0, size.height / 2.0); };
  scene.step *= texel_size_;
  scene.origin = middle(scene.picture) - scene.step * middle(keyframe_->size);
  const Rect in_sight{across_.first.front(), down_.first.front(),
                      across_.first.back() + across_.taps - across_.first.front(),
                      down_.first.back() + down_.taps - down_.first.front()};
  shaded_.resize(keyframe_->size.area());
  ShaderPainter::instance().add_light(scene, shading_, keyframe_->channels, in_sight,
                                      shaded_.data());
}

void Resampler::colour_row(int row, int left, int right, Light* light) const {
  if (!keyframe_->is_compact()) {
    return cpu::add_light(shading_, cpu::view_of(keyframe_->channels), row, left, right, true,
                          light);
  }
  row_loops().look_up_light(shading_, table_.data(), keyframe_->least_counts[row],
                            &keyframe_->rises[Size{keyframe_->size.width, row}.area() + left],
                            right - left, light);
}

void Resampler::row(int y, int begin, int end, Scratch& scratch, Light* light) const {
  const size_t width = keyframe_->size.width;
  const int left = across_.first[begin];
  const int right = across_.first[end - 1] + across_.taps;
  const int top = down_.first[y];
  const int taps = down_.taps;
  scratch.rows.resize(taps * (width + 1));
  scratch.columns.resize(width + 1);
  const auto kept = [&](int row) { return &scratch.rows[row % taps * (width + 1) + left]; };
  const auto coloured = [&](int row) -> const Light* {
    return shaded_.empty() ? kept(row) : &shaded_[row * width + left];
  };
  for (int row = std::max(top, scratch.next_row); row < top + taps && shaded_.empty(); ++row) {
    colour_row(row, left, right, kept(row));
  }
  scratch.next_row = top + taps;
  scratch.taps.resize(taps);
  for (int tap = 0; tap < taps; ++tap) scratch.taps[tap] = coloured(top + tap);
  row_loops().sum_down(scratch.taps.data(), down_.weights_of(y), taps, right - left,
                       &scratch.columns[left]);
  row_loops().sum_across(scratch.columns.data(), &across_.first[begin], across_.weights_of(begin),
                         across_.taps, end - begin, light + begin);
}

}  // namespace mscope
