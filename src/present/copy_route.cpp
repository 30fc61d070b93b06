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

  // An OpenCL engine reads its next band into pinned memory while this one is uploaded.
  void paint(Engine& engine, const Shading& shading) override {
    engine.paint(shading, [this](int first_row, int rows, const uint32_t* pixels) {
      upload(first_row, rows, pixels);
    });
    glFinish();
  }

 private:
  // Through a mapped buffer, which NVIDIA's driver takes twice as fast as a pointer.
  void upload(int first_row, int rows, const uint32_t* pixels) {
    const size_t count = Size{texture->size().width, rows}.area();
    const auto bytes = static_cast<GLsizeiptr>(count * sizeof *pixels);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, staging_);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, bytes, nullptr, GL_STREAM_DRAW);
    if (void* mapped = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, bytes,
                                        GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT)) {
      std::copy_n(pixels, count, static_cast<uint32_t*>(mapped));
      glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER);
      texture->upload(first_row, rows, nullptr);
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    check_gl("glMapBufferRange");
  }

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
