#include "render/shaded_frame.h"

#include <glad/gl.h>

#include "base/parallel.h"
#include "engine/cpu/paint.h"

namespace mscope {

void ShadedFrame::accumulate(Engine& engine, Layer layer, const ShaderScene& scene,
                             const Shading& shading) {
  const Rect whole = Rect::whole(engine.size());
  engine.read(whole, 1, data_, layer);
  if (layer == Layer::picture) {
    sums_.assign(data_.size.area(), {});
    samples_ = 0;
  }
  ShaderPainter::instance().add_light(scene, shading, data_, whole, sums_.data());
  ++samples_;
}

void ShadedFrame::paint_into(const Shading& shading, uint32_t* pixels) const {
  Shading mean = shading;
  mean.parameters.samples = samples_;
  const size_t width = data_.size.width;
  parallel_for(data_.size.height, [&](size_t y) {
    const size_t first = y * width;
    cpu::paint_means(mean, &sums_[first], static_cast<int>(y), data_.size.width, pixels + first);
    // Only a picture that has not been smoothed can be coarse, which its alpha tells the window.
    for (size_t i = first; samples_ == 1 && i < first + width; ++i) {
      pixels[i] = kernel::with_alpha(pixels[i] & 0xffffffU, data_.counts[i], data_.fractions[i]);
    }
  });
}

std::shared_ptr<const Texture> ShadedFrame::to_texture(const Shading& shading) const {
  std::vector<uint32_t> pixels(data_.size.area());
  paint_into(shading, pixels.data());
  auto texture = std::make_shared<Texture>(data_.size);
  texture->upload(0, data_.size.height, pixels.data());
  glFinish();
  return texture;
}

}  // namespace mscope
