#include <glad/gl.h>

#include "present/route.h"

namespace mscope {

namespace {

class CopyCanvas : public Canvas {
 public:
  explicit CopyCanvas(Size size) { texture = std::make_shared<Texture>(size); }

  // An OpenCL engine reads its next band into pinned memory while this one is uploaded.
  void paint(Engine& engine, const Shading& shading) override {
    engine.paint(shading, [this](int first_row, int rows, const uint32_t* pixels) {
      texture->upload(first_row, rows, pixels);
    });
    glFinish();
  }
};

class CopyRoute : public RouteDriver {
 public:
  explicit CopyRoute(DeviceFacts device) : device_(std::move(device)) {}

  std::unique_ptr<Engine> make_engine() override { return mscope::make_engine(device_); }
  std::unique_ptr<Canvas> make_canvas(Size size) override {
    return std::make_unique<CopyCanvas>(size);
  }

 private:
  DeviceFacts device_;
};

}  // namespace

std::unique_ptr<RouteDriver> open_copy_route(const DeviceFacts& device) {
  return std::make_unique<CopyRoute>(device);
}

}  // namespace mscope
