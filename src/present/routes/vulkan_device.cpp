#include "present/routes/vulkan_device.h"

#include <fmt/format.h>

#include <mutex>
#include <vector>

#include "base/error.h"
#include "device/facts.h"

namespace mscope {

namespace {

struct Shared {
  std::recursive_mutex mutex;
  VkInstance instance = VK_NULL_HANDLE;
  std::string uuid;
  std::shared_ptr<VulkanDevice> device;
};

/// Never destroyed: at exit, the driver may be gone before this program's statics are.
Shared& shared() {
  static auto* const state = new Shared;
  return *state;
}

const char* result_name(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      return "VK_ERROR_OUT_OF_HOST_MEMORY";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      return "VK_ERROR_OUT_OF_DEVICE_MEMORY";
    case VK_ERROR_INITIALIZATION_FAILED:
      return "VK_ERROR_INITIALIZATION_FAILED";
    case VK_ERROR_DEVICE_LOST:
      return "VK_ERROR_DEVICE_LOST";
    case VK_ERROR_EXTENSION_NOT_PRESENT:
      return "VK_ERROR_EXTENSION_NOT_PRESENT";
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      return "VK_ERROR_INCOMPATIBLE_DRIVER";
    case VK_ERROR_TOO_MANY_OBJECTS:
      return "VK_ERROR_TOO_MANY_OBJECTS";
    case VK_ERROR_FORMAT_NOT_SUPPORTED:
      return "VK_ERROR_FORMAT_NOT_SUPPORTED";
    default:
      return "an error";
  }
}

VkInstance create_instance() {
  if (volkInitialize() != VK_SUCCESS) {
    throw DeviceError("the Vulkan loader is not installed", "", 0, "Vulkan");
  }
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "Mandelscope",
                                      .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  check_vulkan("vkCreateInstance", vkCreateInstance(&info, nullptr, &instance));
  volkLoadInstanceOnly(instance);
  return instance;
}

VkPhysicalDevice find_by_uuid(VkInstance instance, const std::string& uuid) {
  uint32_t count = 0;
  check_vulkan("vkEnumeratePhysicalDevices", vkEnumeratePhysicalDevices(instance, &count, nullptr));
  std::vector<VkPhysicalDevice> devices(count);
  vkEnumeratePhysicalDevices(instance, &count, devices.data());
  devices.resize(count);
  for (VkPhysicalDevice device : devices) {
    VkPhysicalDeviceIDProperties identity{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                           .pNext = &identity};
    vkGetPhysicalDeviceProperties2(device, &properties);
    if (identity_text(identity.deviceUUID) == uuid) return device;
  }
  throw DeviceError("no Vulkan device has the display's UUID", "", 0, "Vulkan");
}

}  // namespace

void check_vulkan(const char* call, VkResult result) {
  if (result == VK_SUCCESS) return;
  const std::scoped_lock lock(shared().mutex);
  shared().device.reset();
  const int code = result;
  throw DeviceError(fmt::format("{} failed with {} ({})", call, result_name(result), code), call,
                    code, "Vulkan");
}

std::shared_ptr<VulkanDevice> VulkanDevice::open(const std::string& uuid, const char* extension) {
  Shared& state = shared();
  const std::scoped_lock lock(state.mutex);
  if (state.device && state.uuid == uuid) return state.device;
  if (state.instance == VK_NULL_HANDLE) state.instance = create_instance();

  auto opened = std::make_shared<VulkanDevice>();
  opened->physical = find_by_uuid(state.instance, uuid);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = 1,
                                .ppEnabledExtensionNames = &extension};
  VkDevice device = VK_NULL_HANDLE;
  check_vulkan("vkCreateDevice", vkCreateDevice(opened->physical, &info, nullptr, &device));
  opened->device = device;
  volkLoadDeviceTable(&opened->calls, device);
  state.uuid = uuid;
  return state.device = opened;
}

VulkanDevice::~VulkanDevice() {
  if (device != VK_NULL_HANDLE) calls.vkDestroyDevice(device, nullptr);
}

}  // namespace mscope
