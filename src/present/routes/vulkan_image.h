#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/geometry.h"

namespace mscope {

/// An RGBA8 image whose memory other APIs can import. Vulkan only allocates it.
class VulkanImage {
 public:
  /// On the Vulkan device with this UUID. Throws DeviceError, also when there is no Vulkan.
  VulkanImage(const std::string& device_uuid, Size size);
  ~VulkanImage();

  uint64_t bytes() const;
  /// The memory belongs to this image alone, which an importer must be told.
  bool dedicated() const;

  /// A new file descriptor for one importer, or on Windows a handle that lasts as long as this.
  intptr_t export_handle();
  /// For a handle whose import failed. After a successful one, the importer owns it.
  static void discard_handle(intptr_t handle);

  /// Gives a GL memory object this image's memory. Throws DeviceError.
  void import_into_gl(unsigned memory_object);

  static bool gl_can_import();
  /// The property that names such a handle to OpenCL.
  static uint64_t cl_handle_type();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace mscope
