#pragma once

#include "engine/opencl/opencl_engine.h"
#include "present/routes/route.h"

namespace mscope {

/// The pair of calls that move an image between GL and OpenCL. Both routes' have one signature.
struct Handover {
  using Call = cl_int(CL_API_CALL*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint,
                                    const cl_event*, cl_event*);
  Call acquire;
  const char* acquire_name;
  Call release;
  const char* release_name;
};

/// A texture that is also an OpenCL image, so that the kernel writes it directly.
class SharedCanvas : public Canvas, private ImageTarget {
 public:
  /// Takes over the reference to `image`. The session must outlive the canvas.
  SharedCanvas(const ClSession& session, const Handover& handover,
               std::shared_ptr<Texture> shared_texture, cl_mem image);
  SharedCanvas(const SharedCanvas&) = delete;
  SharedCanvas& operator=(const SharedCanvas&) = delete;
  ~SharedCanvas() override;

  void prepare() override { acquire(); }
  void paint(Engine& engine, const Shading& shading) override;

 private:
  cl_mem acquire() override;
  void release() override;

  const ClSession& session_;
  Handover handover_;
  cl_mem image_;
  bool acquired_ = false;
};

/// Throws DeviceError unless the device can write an image of this size.
void require_image_size(const ClSession& session, Size size);

/// For a route that the driver does not offer.
DeviceError route_refusal(const DeviceFacts& device, const std::string& reason);

}  // namespace mscope
