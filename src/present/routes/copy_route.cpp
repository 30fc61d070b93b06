#include <glad/gl.h>

#include "engine/cpu/paint.h"
#include "present/routes/route.h"

namespace mscope {

namespace {

/// Uploads through a mapped buffer, which NVIDIA's driver takes twice as fast as a pointer. The
/// buffer is allocated once: a new one for each frame makes that driver's times uneven.
class CopyCanvas : public Canvas {
 public:
  explicit CopyCanvas(Size size) {
    texture = std::make_shared<Texture>(size);
    glGenBuffers(1, &staging_);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, staging_);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, bytes_in(size.height), nullptr, GL_STREAM_DRAW);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  }
  CopyCanvas(const CopyCanvas&) = delete;
  CopyCanvas& operator=(const CopyCanvas&) = delete;
  ~CopyCanvas() override { glDeleteBuffers(1, &staging_); }

  void paint(Engine& engine, const Shading& shading) override {
    if (engine.device().is_native()) {
      upload(0, texture->size().height, [&](uint32_t* room) { engine.paint_into(shading, room); });
    } else {
      // While a band is copied, the next comes from the device and the last goes to the display.
      engine.paint(shading, [&](int first_row, int rows, const uint32_t* pixels) {
        upload(first_row, rows, [&](uint32_t* room) {
          cpu::stream_pixels(pixels, bytes_in(rows) / sizeof *room, room);
        });
      });
    }
    glFinish();
  }

 private:
  GLsizeiptr bytes_in(int rows) const {
    return static_cast<GLsizeiptr>(Size{texture->size().width, rows}.area() * sizeof(uint32_t));
  }

  /// After an exception the buffer stays mapped, until the canvas goes with its engine.
  void upload(int first_row, int rows, const std::function<void(uint32_t* room)>& fill) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, staging_);
    // Nothing reads these rows, since the last frame ended with glFinish.
    void* const room = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, bytes_in(first_row), bytes_in(rows),
                                        GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    check_gl("glMapBufferRange");
    fill(static_cast<uint32_t*>(room));
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, staging_);
    glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset into a buffer as a pointer.
    texture->upload(first_row, rows, reinterpret_cast<const uint32_t*>(bytes_in(first_row)));
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glFlush();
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
