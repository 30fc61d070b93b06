#include "export/film/frame_mixer.h"

#include <algorithm>
#include <numbers>

#include "base/parallel.h"
#include "base/system.h"
#include "export/film/row_loops.h"

namespace mscope {

namespace {

/// From 0 at the inner keyframe's edge to 1 further in, so that the edge leaves no seam. The slope
/// narrows as that edge nears the frame's, and is gone when they meet.
float fade_at(int pixel, int pixels, double height) {
  const double edge = std::exp2(-height);
  const double within = edge - std::abs(2 * (pixel + 0.5) / pixels - 1);
  return static_cast<float>(std::clamp(within / std::max(0.25 * (1 - edge), 1e-12), 0.0, 1.0));
}

}  // namespace

std::span<const Light> FrameMixer::mix(const Keyframe& outer, const Keyframe& inner, double height,
                                       const Shading& shading, Size canvas, double degrees,
                                       std::optional<ShaderScene> scene) {
  // Rows run downward, which reverses the angle.
  const std::complex<double> turn =
      std::polar(1.0, -std::remainder(degrees, 360) * std::numbers::pi / 180);
  canvas_size_ = canvas;
  canvas_.resize(canvas.area() + 1);
  outer_.place(outer, shading, canvas, std::exp2(1 - height));
  inner_.place(inner, shading, canvas, std::exp2(-height));
  if (scene) {
    if (canvas != size_) scene->step = std::conj(turn);
    if (height > 0) outer_.run_shader(*scene);
    inner_.run_shader(*scene);
  }
  fade_across_.resize(canvas.width);
  for (int x = 0; x < canvas.width; ++x) fade_across_[x] = fade_at(x, canvas.width, height);
  margin_ = static_cast<int>(std::ranges::count(fade_across_, 0.F) / 2);

  // Neighbouring rows read the same texels, so each thread takes only a few long runs.
  const int rows_per_item = std::max(divide_up(canvas.height, 3 * processor_threads()), 16);
  parallel_for(divide_up(canvas.height, rows_per_item), [&](size_t item) {
    const int begin = static_cast<int>(item) * rows_per_item;
    mix_rows(begin, std::min(begin + rows_per_item, canvas.height), height);
  });
  if (canvas == size_) return std::span(canvas_).first(size_.area());
  cut_out_turned(turn);
  return turned_;
}

// The inner keyframe fades in as the zoom nears it, so that its finer detail does not pop up.
void FrameMixer::mix_rows(int begin, int end, double height) {
  thread_local Resampler::Scratch outer_scratch;
  thread_local Resampler::Scratch inner_scratch;
  outer_scratch.next_row = inner_scratch.next_row = 0;
  const int width = canvas_size_.width;
  std::vector<Light> inner(width);
  for (int y = begin; y < end; ++y) {
    Light* light = &canvas_[Size{width, y}.area()];
    if (height == 0) {
      inner_.row(y, 0, width, inner_scratch, light);
      continue;
    }
    outer_.row(y, 0, width, outer_scratch, light);
    const float strength = static_cast<float>(1 - height) * fade_at(y, canvas_size_.height, height);
    if (strength == 0 || 2 * margin_ >= width) continue;
    inner_.row(y, margin_, width - margin_, inner_scratch, inner.data());
    row_loops().blend(&inner[margin_], &fade_across_[margin_], strength, width - 2 * margin_,
                      light + margin_);
  }
}

void FrameMixer::cut_out_turned(std::complex<double> step) {
  const std::complex middle((canvas_size_.width - 1) / 2.0, (canvas_size_.height - 1) / 2.0);
  turned_.resize(size_.area());
  parallel_for(size_.height, [&](size_t y) {
    const std::complex offset((1 - size_.width) / 2.0,
                              static_cast<double>(y) + (1 - size_.height) / 2.0);
    row_loops().sample_line(canvas_.data(), canvas_size_.width, middle + offset * step, step,
                            size_.width, &turned_[y * size_.width]);
  });
}

void encode_video_frame(std::span<const Light> light, Size size, std::string& bytes) {
  bytes.resize(size.area() * 3 / 2);
  auto* const luma = reinterpret_cast<uint8_t*>(bytes.data());
  parallel_for(size.height / 2, [&](size_t pair) {
    const size_t first = 2 * pair * size.width;
    uint8_t* blue = luma + size.area() + first / 4;
    row_loops().to_video(&light[first], static_cast<int>(2 * pair), size.width, luma + first, blue,
                         blue + size.area() / 4);
  });
}

}  // namespace mscope
