#include <fmt/format.h>
#include <glad/gl.h>

#include "device/match.h"
#include "present/cl_query.h"
#include "present/routes/shared_canvas.h"
#include "present/window_system.h"

namespace mscope {

namespace {

constexpr Handover gl_handover{clEnqueueAcquireGLObjects, "clEnqueueAcquireGLObjects",
                               clEnqueueReleaseGLObjects, "clEnqueueReleaseGLObjects"};

cl::Context shared_context(const DeviceFacts& facts) {
  const std::optional<DisplayFacts> display = GlContext::display();
  if (display && is_foreign(*display, facts)) {
    throw route_refusal(facts, fmt::format("the display is drawn by {}", display->renderer));
  }
  const cl::Device device = find_cl_device(facts);
  cl_int error = CL_SUCCESS;
  cl_context context = create_sharing_context(
      device_value<cl_platform_id>(device(), CL_DEVICE_PLATFORM), device(), &error);
  if (context == nullptr) throw cl_failure("clCreateContext", error, facts.name);
  return cl::Context(context);
}

class GlSharingRoute : public RouteDriver {
 public:
  explicit GlSharingRoute(const DeviceFacts& device) : session_(device, shared_context(device)) {}

  std::unique_ptr<Engine> make_engine() override { return make_opencl_engine(session_); }

  std::unique_ptr<Canvas> make_canvas(Size size) override {
    require_image_size(session_, size);
    auto texture = std::make_shared<Texture>(size);
    glFinish();
    // Where OpenCL 1.2's call is missing, the loader jumps to address 0:
    // https://github.com/opencv/opencv/issues/5209
    const auto platform = device_value<cl_platform_id>(session_.device(), CL_DEVICE_PLATFORM);
    const bool modern = platform_version(platform) >= 120;
    cl_int error = CL_SUCCESS;
    cl_mem image = (modern ? clCreateFromGLTexture : clCreateFromGLTexture2D)(
        session_.context(), CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, texture->name(), &error);
    if (image == nullptr) {
      throw cl_failure(modern ? "clCreateFromGLTexture" : "clCreateFromGLTexture2D", error,
                       session_.facts.name);
    }
    return std::make_unique<SharedCanvas>(session_, gl_handover, std::move(texture), image);
  }

 private:
  ClSession session_;
};

}  // namespace

std::unique_ptr<RouteDriver> open_gl_sharing_route(const DeviceFacts& device) {
  return with_driver(device, [&] { return std::make_unique<GlSharingRoute>(device); });
}

}  // namespace mscope
