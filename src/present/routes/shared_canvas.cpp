#include "present/routes/shared_canvas.h"

#include <fmt/format.h>
#include <glad/gl.h>

#include "present/cl_query.h"

namespace mscope {

SharedCanvas::SharedCanvas(const ClSession& session, const Handover& handover,
                           std::shared_ptr<Texture> shared_texture, cl_mem image)
    : session_(session), handover_(handover), image_(image) {
  texture = std::move(shared_texture);
}

// Errors are ignored, because this also runs after a failure, when every call may fail.
SharedCanvas::~SharedCanvas() {
  if (acquired_) handover_.release(session_.queue(), 1, &image_, 0, nullptr, nullptr);
  glFinish();
  clFinish(session_.queue());
  clReleaseMemObject(image_);
}

void SharedCanvas::paint(Engine& engine, const Shading& shading) {
  dynamic_cast<OpenClEngine&>(engine).paint_image(shading, *this);
}

// Both waits are explicit, since ROCm on Linux has no implicit synchronisation.
cl_mem SharedCanvas::acquire() {
  if (acquired_) return image_;
  glFinish();
  const cl_int error = handover_.acquire(session_.queue(), 1, &image_, 0, nullptr, nullptr);
  if (error != CL_SUCCESS) throw cl_failure(handover_.acquire_name, error, session_.facts.name);
  acquired_ = true;
  return image_;
}

void SharedCanvas::release() {
  cl_int error = handover_.release(session_.queue(), 1, &image_, 0, nullptr, nullptr);
  if (error != CL_SUCCESS) throw cl_failure(handover_.release_name, error, session_.facts.name);
  acquired_ = false;
  error = clFinish(session_.queue());
  if (error != CL_SUCCESS) throw cl_failure("clFinish", error, session_.facts.name);
}

void require_image_size(const ClSession& session, Size size) {
  if (device_value<cl_bool>(session.device(), CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE) {
    throw route_refusal(session.facts, "the device cannot write images");
  }
  const auto width = device_value<size_t>(session.device(), CL_DEVICE_IMAGE2D_MAX_WIDTH);
  const auto height = device_value<size_t>(session.device(), CL_DEVICE_IMAGE2D_MAX_HEIGHT);
  if (static_cast<size_t>(size.width) > width || static_cast<size_t>(size.height) > height) {
    throw route_refusal(session.facts,
                        fmt::format("{}x{} is beyond the device's largest image, {}x{}", size.width,
                                    size.height, width, height));
  }
}

DeviceError route_refusal(const DeviceFacts& device, const std::string& reason) {
  return {reason, "", 0, device.name};
}

}  // namespace mscope
