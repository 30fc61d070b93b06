#include "present/routes/vulkan_image.h"

#if defined(_WIN32)
#include <windows.h>
#else
#include <unistd.h>
#endif

#include <CL/cl_ext.h>
#include <glad/gl.h>

#include "base/error.h"
#include "present/routes/vulkan_device.h"
#include "present/texture.h"

namespace mscope {

namespace {

#if defined(_WIN32)
constexpr auto handle_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT;
constexpr const char* export_extension = VK_KHR_EXTERNAL_MEMORY_WIN32_EXTENSION_NAME;
#else
constexpr auto handle_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr const char* export_extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
#endif

uint32_t device_local_type(VkPhysicalDevice device, uint32_t allowed) {
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(device, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    const auto flags = memory.memoryTypes[type].propertyFlags;
    if ((allowed >> type & 1) != 0 && (flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0)
      return type;
  }
  throw DeviceError("Vulkan has no device-local memory for an image", "", 0, "Vulkan");
}

}  // namespace

struct VulkanImage::Parts {
  explicit Parts(const std::string& uuid) : vulkan(VulkanDevice::open(uuid, export_extension)) {}
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;
  ~Parts() {
#if defined(_WIN32)
    if (handle != nullptr) CloseHandle(handle);
#endif
    vulkan->calls.vkDestroyImage(vulkan->device, image, nullptr);
    vulkan->calls.vkFreeMemory(vulkan->device, memory, nullptr);
  }

  void create_image(Size size) {
    const VkExternalMemoryImageCreateInfo external{
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, .handleTypes = handle_type};
    const VkImageCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .pNext = &external,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .extent = {static_cast<uint32_t>(size.width), static_cast<uint32_t>(size.height), 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_OPTIMAL,
        // GL takes the image to have every usage that its format allows, and a usage may change
        // the layout (issue 13 of GL_EXT_memory_object).
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                 VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT |
                 VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    check_vulkan("vkCreateImage",
                 vulkan->calls.vkCreateImage(vulkan->device, &info, nullptr, &image));
  }

  void allocate_memory() {
    const VkImageMemoryRequirementsInfo2 about{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, .image = image};
    VkMemoryDedicatedRequirements alone{.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
    VkMemoryRequirements2 needs{.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, .pNext = &alone};
    vulkan->calls.vkGetImageMemoryRequirements2(vulkan->device, &about, &needs);
    bytes = needs.memoryRequirements.size;
    // OpenCL cannot be told that memory is dedicated, so it is only when it must be.
    dedicated = alone.requiresDedicatedAllocation == VK_TRUE;

    const VkMemoryDedicatedAllocateInfo owner{
        .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .image = image};
    const VkExportMemoryAllocateInfo exported{
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .pNext = dedicated ? &owner : nullptr,
        .handleTypes = handle_type};
    const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .pNext = &exported,
                                    .allocationSize = bytes,
                                    .memoryTypeIndex = device_local_type(
                                        vulkan->physical, needs.memoryRequirements.memoryTypeBits)};
    check_vulkan("vkAllocateMemory",
                 vulkan->calls.vkAllocateMemory(vulkan->device, &info, nullptr, &memory));
    check_vulkan("vkBindImageMemory",
                 vulkan->calls.vkBindImageMemory(vulkan->device, image, memory, 0));
  }

  std::shared_ptr<VulkanDevice> vulkan;
  VkImage image = VK_NULL_HANDLE;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  uint64_t bytes = 0;
  bool dedicated = false;
  void* handle = nullptr;  ///< Windows exports once, and importers take references of their own.
};

VulkanImage::VulkanImage(const std::string& device_uuid, Size size)
    : parts_(std::make_unique<Parts>(device_uuid)) {
  parts_->create_image(size);
  parts_->allocate_memory();
}

VulkanImage::~VulkanImage() = default;

uint64_t VulkanImage::bytes() const { return parts_->bytes; }
bool VulkanImage::dedicated() const { return parts_->dedicated; }

#if defined(_WIN32)

bool VulkanImage::gl_can_import() { return GLAD_GL_EXT_memory_object_win32 != 0; }
uint64_t VulkanImage::cl_handle_type() { return CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR; }

intptr_t VulkanImage::export_handle() {
  if (parts_->handle == nullptr) {
    const VkMemoryGetWin32HandleInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR,
        .memory = parts_->memory,
        .handleType = handle_type};
    const VulkanDevice& vulkan = *parts_->vulkan;
    check_vulkan("vkGetMemoryWin32HandleKHR",
                 vulkan.calls.vkGetMemoryWin32HandleKHR(vulkan.device, &info, &parts_->handle));
  }
  return reinterpret_cast<intptr_t>(parts_->handle);
}

void VulkanImage::discard_handle(intptr_t /*handle*/) {}

void VulkanImage::import_into_gl(unsigned memory_object) {
  glImportMemoryWin32HandleEXT(memory_object, bytes(), GL_HANDLE_TYPE_OPAQUE_WIN32_EXT,
                               reinterpret_cast<void*>(export_handle()));
  check_gl("glImportMemoryWin32HandleEXT");
}

#else

bool VulkanImage::gl_can_import() { return GLAD_GL_EXT_memory_object_fd != 0; }
uint64_t VulkanImage::cl_handle_type() { return CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR; }

intptr_t VulkanImage::export_handle() {
  const VkMemoryGetFdInfoKHR info{.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                  .memory = parts_->memory,
                                  .handleType = handle_type};
  const VulkanDevice& vulkan = *parts_->vulkan;
  int descriptor = -1;
  check_vulkan("vkGetMemoryFdKHR",
               vulkan.calls.vkGetMemoryFdKHR(vulkan.device, &info, &descriptor));
  return descriptor;
}

void VulkanImage::discard_handle(intptr_t handle) { close(static_cast<int>(handle)); }

void VulkanImage::import_into_gl(unsigned memory_object) {
  // Mesa closes the descriptor even when the import fails, so it is never closed here.
  glImportMemoryFdEXT(memory_object, bytes(), GL_HANDLE_TYPE_OPAQUE_FD_EXT,
                      static_cast<GLint>(export_handle()));
  check_gl("glImportMemoryFdEXT");
}

#endif

}  // namespace mscope
