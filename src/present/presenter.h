#pragma once

#include <memory>

#include "colour/shading.h"
#include "device/facts.h"
#include "engine/engine.h"
#include "present/gl_context.h"
#include "present/texture.h"

namespace mscope {

/// An engine, and the route by which its pixels reach GL textures. It lives on one thread, where a
/// GL context is current. Any call may throw DeviceError.
class Presenter {
 public:
  virtual ~Presenter() = default;

  /// Builds the engine for the route, and proves the route with the test pattern.
  static std::unique_ptr<Presenter> open(const DeviceFacts& device, Route route,
                                         GlContext& context);

  virtual Engine& engine() = 0;

  /// Optional, before computing a frame of the engine's present size. It takes the next texture
  /// from GL now, which spares a GPU two switches between its GL and OpenCL contexts.
  virtual void prepare() = 0;

  /// Paints the engine's frame into a texture that nobody else holds, and returns once any context
  /// may draw it. Textures are reused after their holders let go, and may outlive the presenter.
  virtual std::shared_ptr<const Texture> present(const Shading& shading) = 0;
};

}  // namespace mscope
