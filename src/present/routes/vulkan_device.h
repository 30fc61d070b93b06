#pragma once

#include <volk.h>

#include <memory>
#include <string>

namespace mscope {

/// A Vulkan 1.1 device that can export memory.
struct VulkanDevice {
  /// Opening one takes long, so the last is kept for the next caller. Throws DeviceError.
  static std::shared_ptr<VulkanDevice> open(const std::string& uuid, const char* extension);

  VulkanDevice() = default;
  VulkanDevice(const VulkanDevice&) = delete;
  VulkanDevice& operator=(const VulkanDevice&) = delete;
  ~VulkanDevice();

  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VolkDeviceTable calls{};
};

/// Throws DeviceError unless the call succeeded. After a failure the next device is a new one.
void check_vulkan(const char* call, VkResult result);

}  // namespace mscope
