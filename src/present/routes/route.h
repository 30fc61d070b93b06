#pragma once

#include <memory>

#include "colour/shading.h"
#include "engine/engine.h"
#include "present/texture.h"

namespace mscope {

/// A texture, and the means by which an engine fills it.
class Canvas {
 public:
  virtual ~Canvas() = default;

  /// Does ahead of time what paint() would do first.
  virtual void prepare() {}

  /// Returns once any context may draw the texture.
  virtual void paint(Engine& engine, const Shading& shading) = 0;

  /// It is in the base class so that it is deleted after a subclass has released its OpenCL image.
  std::shared_ptr<Texture> texture;
};

/// One route's part of a Presenter. Its canvases must be destroyed before it.
class RouteDriver {
 public:
  virtual ~RouteDriver() = default;

  virtual std::unique_ptr<Engine> make_engine() = 0;
  virtual std::unique_ptr<Canvas> make_canvas(Size size) = 0;
};

/// Each throws DeviceError.
std::unique_ptr<RouteDriver> open_copy_route(const DeviceFacts& device);
std::unique_ptr<RouteDriver> open_gl_sharing_route(const DeviceFacts& device);
std::unique_ptr<RouteDriver> open_external_memory_route(const DeviceFacts& device);

}  // namespace mscope
