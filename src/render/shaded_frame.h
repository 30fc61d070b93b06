#pragma once

#include "engine/engine.h"
#include "present/shader/shader_painter.h"
#include "present/texture.h"

namespace mscope {

/// An engine's frame as the user's shader colours it. It stands in for the engine's own sum of
/// samples and its painting.
class ShadedFrame {
 public:
  /// As Engine::accumulate().
  void accumulate(Engine& engine, Layer layer, const ShaderScene& scene, const Shading& shading);
  void read_sums(Light* sums) const { std::ranges::copy(sums_, sums); }
  /// Fills a frame of pixels with the samples' mean.
  void paint_into(const Shading& shading, uint32_t* pixels) const;
  /// The same in a new texture, which any context may draw. It needs a current context.
  std::shared_ptr<const Texture> to_texture(const Shading& shading) const;

 private:
  EscapeData data_;
  std::vector<Light> sums_;
  int samples_ = 0;
};

}  // namespace mscope
