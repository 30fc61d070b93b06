#include <glad/gl.h>

#include <algorithm>

#include "present/route.h"

namespace mscope {

namespace {

class CopyCanvas : public Canvas {
 public:
  explicit CopyCanvas(Size size) {
    texture = std::make_shared<Texture>(size);
    glGenBuffers(1, &staging_);
  }
  CopyCanvas(const CopyCanvas&) = delete;
  CopyCanvas& operator=(const CopyCanvas&) = delete;
  ~CopyCanvas() override { glDeleteBuffers(1, &staging_); }

  // Through a mapped buffer, which NVIDIA's driver takes twice as fast as a pointer. An OpenCL
  // engine reads its next band into pinned memory while this one is copied.
  void paint(Engine& engine, const Shading& shading) override {
    const Size size = texture->size();
    const auto bytes = static_cast<GLsizeiptr>(size.area() * sizeof(uint32_t));
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, staging_);
    // This also ends a mapping that a failed engine left behind.
    glBufferData(GL_PIXEL_UNPACK_BUFFER, bytes, nullptr, GL_STREAM_DRAW);
    auto* const mapped = static_cast<uint32_t*>(glMapBufferRange(
        GL_PIXEL_UNPACK_BUFFER, 0, bytes, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT));
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    check_gl("glMapBufferRange");
    engine.paint(shading, [&](int first_row, int rows, const uint32_t* pixels) {
      std::copy_n(pixels, Size{size.width, rows}.area(),
                  mapped + Size{size.width, first_row}.area());
    });
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, staging_);
    glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER);
    texture->upload(0, size.height, nullptr);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glFinish();
  }

 private:
  GLuint staging_ = 0;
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
