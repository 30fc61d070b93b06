// Vulkan allocates the image, and GL and OpenCL each import its memory. OpenCL never sees the
// window system, so this works where gl-sharing is refused: NVIDIA under EGL, for one.

#include <glad/gl.h>

#include <algorithm>

#include "present/cl_query.h"
#include "present/routes/shared_canvas.h"
#include "present/routes/vulkan_image.h"
#include "present/window_system.h"

namespace mscope {

namespace {

/// OpenCL 3.0's clCreateImageWithProperties.
using CreateImage = cl_mem(CL_API_CALL*)(cl_context, const cl_ulong*, cl_mem_flags,
                                         const cl_image_format*, const cl_image_desc*, void*,
                                         cl_int*);

struct GlMemory {
  GlMemory(const std::string& uuid, Size size) : vulkan(uuid, size) {
    glCreateMemoryObjectsEXT(1, &object);
  }
  GlMemory(const GlMemory&) = delete;
  GlMemory& operator=(const GlMemory&) = delete;
  ~GlMemory() { glDeleteMemoryObjectsEXT(1, &object); }

  VulkanImage vulkan;
  GLuint object = 0;
};

/// The memory is the first base, so that it outlives the texture.
class ImportedTexture : public GlMemory, public Texture {
 public:
  ImportedTexture(const std::string& uuid, Size size)
      : GlMemory(uuid, size), Texture(size, NoStorage{}) {
    if (vulkan.dedicated()) {
      const GLint yes = GL_TRUE;
      glMemoryObjectParameterivEXT(object, GL_DEDICATED_MEMORY_OBJECT_EXT, &yes);
    }
    vulkan.import_into_gl(object);
    glTexStorageMem2DEXT(GL_TEXTURE_2D, 1, GL_RGBA8, size.width, size.height, object, 0);
    glBindTexture(GL_TEXTURE_2D, 0);
    check_gl("glTexStorageMem2DEXT");
  }
};

class ExternalMemoryRoute : public RouteDriver {
 public:
  ExternalMemoryRoute(const DeviceFacts& device, std::string uuid, const Handover& handover,
                      CreateImage create_image)
      : session_(device),
        uuid_(std::move(uuid)),
        handover_(handover),
        create_image_(create_image) {}

  std::unique_ptr<Engine> make_engine() override { return make_opencl_engine(session_); }

  std::unique_ptr<Canvas> make_canvas(Size size) override {
    require_image_size(session_, size);
    auto texture = std::make_shared<ImportedTexture>(uuid_, size);
    glFinish();

    const intptr_t handle = texture->vulkan.export_handle();
    const cl_ulong properties[] = {VulkanImage::cl_handle_type(), static_cast<cl_ulong>(handle), 0};
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    cl_image_desc shape{};
    shape.image_type = CL_MEM_OBJECT_IMAGE2D;
    shape.image_width = size.width;
    shape.image_height = size.height;
    cl_int error = CL_SUCCESS;
    cl_mem image = create_image_(session_.context(), properties, CL_MEM_READ_WRITE, &format, &shape,
                                 nullptr, &error);
    if (image == nullptr) {
      VulkanImage::discard_handle(handle);
      throw cl_failure("clCreateImageWithProperties", error, session_.facts.name);
    }
    return std::make_unique<SharedCanvas>(session_, handover_, std::move(texture), image);
  }

 private:
  ClSession session_;
  std::string uuid_;
  Handover handover_;
  CreateImage create_image_;
};

Handover find_handover(cl_platform_id platform) {
  const auto find = [&](const char* name) {
    return reinterpret_cast<Handover::Call>(find_extension_function(platform, name));
  };
  const char* acquire = "clEnqueueAcquireExternalMemObjectsKHR";
  const char* release = "clEnqueueReleaseExternalMemObjectsKHR";
  return {find(acquire), acquire, find(release), release};
}

/// Vulkan's image has an opaque handle and the card's own tiling. Intel's driver imports only
/// dma-bufs, and rusticl takes imported images for plain rows. A driver that does not say is tried.
void require_image_import(const DeviceFacts& device, cl_device_id handle) {
  constexpr cl_device_info imported_types = 0x204F;
  constexpr cl_device_info types_assumed_linear = 0x2052;
  const auto ours = static_cast<cl_uint>(VulkanImage::cl_handle_type());
  const std::vector<cl_uint> imported = device_list(handle, imported_types);
  if (!imported.empty() && std::ranges::count(imported, ours) == 0)
    throw route_refusal(device, "the driver does not import opaque handles");
  if (std::ranges::count(device_list(handle, types_assumed_linear), ours) > 0)
    throw route_refusal(device, "the driver imports only images that are not tiled");
}

}  // namespace

std::unique_ptr<RouteDriver> open_external_memory_route(const DeviceFacts& device) {
  return with_driver(device, [&] {
    const cl::Device handle = find_cl_device(device);
    const auto platform = device_value<cl_platform_id>(handle(), CL_DEVICE_PLATFORM);
    const Handover handover = find_handover(platform);
    if (platform_version(platform) < 300 || handover.acquire == nullptr ||
        handover.release == nullptr) {
      throw route_refusal(device, "the driver lacks cl_khr_external_memory");
    }
    require_image_import(device, handle());
    const auto create_image =
        reinterpret_cast<CreateImage>(find_loader_function("clCreateImageWithProperties"));
    if (create_image == nullptr) throw route_refusal(device, "the OpenCL loader is older than 3.0");
    if (!VulkanImage::gl_can_import()) {
      throw route_refusal(device, "the GL driver cannot import memory (GL_EXT_memory_object)");
    }
    // Opaque memory means something only to the card that allocated it.
    const std::optional<DisplayFacts> display = GlContext::display();
    const std::string uuid = device_uuid(handle());
    if (!display || uuid.empty() || uuid != display->uuid) {
      throw route_refusal(device, "the device's UUID is not the display's");
    }
    return std::make_unique<ExternalMemoryRoute>(device, uuid, handover, create_image);
  });
}

}  // namespace mscope
