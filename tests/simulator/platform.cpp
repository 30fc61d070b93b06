// Platforms and devices, and the symbols by which the loader finds them.

#include <array>
#include <cstdlib>
#include <cstring>

#include "tests/simulator/entry.h"

namespace simulator {

namespace {

/// The query for handle types whose images are assumed to be linear. Debian 12's headers lack it.
constexpr cl_device_info handles_assumed_linear = 0x2052;

cl_device_type type_bit(const DeviceConfig& device) {
  if (device.type == "gpu") return CL_DEVICE_TYPE_GPU;
  return device.type == "cpu" ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_ACCELERATOR;
}

std::string extensions_of(const DeviceConfig& device) {
  std::string names = device.extensions + " cl_khr_byte_addressable_store";
  if (device.fp64) names += " cl_khr_fp64";
  if (device.atomics) names += " cl_khr_global_int32_base_atomics cl_khr_local_int32_base_atomics";
  if (!device.uuid.empty()) names += " cl_khr_device_uuid";
  if (device.pci_bus != 0) names += " cl_khr_pci_bus_info";
  return names;
}

std::array<uint8_t, CL_UUID_SIZE_KHR> uuid_of(const DeviceConfig& device) {
  if (device.uuid.empty()) throw Refusal{CL_INVALID_VALUE};
  std::array<uint8_t, CL_UUID_SIZE_KHR> uuid{};
  for (size_t i = 0; i < uuid.size(); ++i)
    uuid[i] = std::stoi(device.uuid.substr(2 * i, 2), nullptr, 16);
  return uuid;
}

cl_int get_platform_info(cl_platform_id handle, cl_platform_info name, size_t room, void* value,
                         size_t* size) {
  const PlatformConfig& platform = *get<Platform>(handle)->config;
  const Reply reply{room, value, size};
  switch (name) {
    case CL_PLATFORM_NAME:
      return reply.text(platform.name);
    case CL_PLATFORM_VENDOR:
      return reply.text(platform.vendor);
    case CL_PLATFORM_VERSION:
      return reply.text(platform.version + " ");
    case CL_PLATFORM_PROFILE:
      return reply.text("FULL_PROFILE");
    case CL_PLATFORM_EXTENSIONS:
      return reply.text("cl_khr_icd");
    case CL_PLATFORM_ICD_SUFFIX_KHR:
      return reply.text("SIM");
    default:
      return CL_INVALID_VALUE;
  }
}

cl_int get_device_ids(cl_platform_id handle, cl_device_type type, cl_uint room,
                      cl_device_id* devices, cl_uint* count) {
  const std::shared_ptr<Platform> platform = get<Platform>(handle);
  cl_uint found = 0;
  for (Device* device : platform->devices) {
    if ((type & type_bit(*device->config)) == 0) continue;
    if (devices != nullptr && found < room) devices[found] = device->handle<cl_device_id>();
    ++found;
  }
  if (count != nullptr) *count = found;
  return found > 0 ? CL_SUCCESS : platform->config->empty_code;
}

cl_int get_device_info(cl_device_id handle, cl_device_info name, size_t room, void* value,
                       size_t* size) {
  Platform& platform = *get<Device>(handle)->platform;
  const DeviceConfig& device = *get<Device>(handle)->config;
  const Reply reply{room, value, size};
  switch (name) {
    case CL_DEVICE_NAME:
      return reply.text(device.name);
    case CL_DEVICE_BOARD_NAME_AMD:
      return device.board_name.empty() ? CL_INVALID_VALUE : reply.text(device.board_name);
    case CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
      return reply.bytes(device.imported_handles.data(), 4 * device.imported_handles.size());
    case handles_assumed_linear:
      return reply.bytes(device.linear_handles.data(), 4 * device.linear_handles.size());
    case CL_DEVICE_VENDOR:
      return reply.text(device.vendor.empty() ? platform.config->vendor : device.vendor);
    case CL_DEVICE_VERSION:
      return reply.text(platform.config->version + " ");
    case CL_DEVICE_OPENCL_C_VERSION:
      return reply.text(platform.config->version.starts_with("OpenCL 1.1") ? "OpenCL C 1.1 "
                                                                           : "OpenCL C 1.2 ");
    case CL_DRIVER_VERSION:
      return reply.text(platform.config->driver_version);
    case CL_DEVICE_EXTENSIONS:
      return reply.text(extensions_of(device));
    case CL_DEVICE_TYPE:
      return reply(type_bit(device));
    case CL_DEVICE_PLATFORM:
      return reply(platform.handle<cl_platform_id>());
    case CL_DEVICE_ADDRESS_BITS:
      return reply(cl_uint{device.address_bits});
    case CL_DEVICE_GLOBAL_MEM_SIZE:
      return reply(cl_ulong{device.memory_mb << 20});
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
      return reply(cl_ulong{device.allocation_mb << 20});
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
      return reply(cl_ulong{64 << 10});
    case CL_DEVICE_LOCAL_MEM_SIZE:
      return reply(cl_ulong{32 << 10});
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
      return reply(cl_bool{device.unified_memory || device.type == "cpu"});
    case CL_DEVICE_IMAGE_SUPPORT:
      return reply(cl_bool{device.images});
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
      return reply(size_t{device.image_side});
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return reply(device.work_items.front());
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return reply.bytes(device.work_items.data(), 3 * sizeof(size_t));
    case CL_DEVICE_UUID_KHR:
      return reply(uuid_of(device));
    case CL_DEVICE_LUID_VALID_KHR:
      return reply(cl_bool{CL_FALSE});
    case CL_DEVICE_PCI_BUS_INFO_KHR:
      return reply(cl_device_pci_bus_info_khr{.pci_bus = device.pci_bus});
    case CL_DEVICE_SINGLE_FP_CONFIG:
      if (!device.fma) return reply(cl_device_fp_config{CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST});
      break;
    case CL_DEVICE_DOUBLE_FP_CONFIG:
      if (!device.fp64 && !device.describes_doubles) return reply(cl_device_fp_config{0});
      break;
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
      return reply(cl_uint{1});
    default:
      break;
  }
  return pocl().calls->clGetDeviceInfo(pocl().device, name, room, value, size);
}

cl_int keep_device(cl_device_id /*device*/) { return CL_SUCCESS; }

void* find_extension(cl_platform_id platform, const char* name) {
  return sharing_extension(*get<Platform>(platform), name);
}

void not_simulated() {
  report("violation", "a call that the simulator lacks");
  std::abort();
}

void fill_table(cl_icd_dispatch& table, const std::string& version) {
  std::array<void (*)(), sizeof table / sizeof(void*)> slots{};
  slots.fill(not_simulated);
  std::memcpy(&table, static_cast<const void*>(slots.data()), sizeof table);
  for (const auto add : {add_platform_calls, add_context_calls, add_memory_calls, add_program_calls,
                         add_sharing_calls}) {
    add(table);
  }
  // An old driver's table has no entries for newer calls, so calling one jumps to address 0.
  const size_t end = version.starts_with("OpenCL 1.1")
                         ? offsetof(cl_icd_dispatch, clCreateSubDevices)
                     : version.starts_with("OpenCL 1.2")
                         ? offsetof(cl_icd_dispatch, clCreateCommandQueueWithProperties)
                         : sizeof table;
  std::memset(reinterpret_cast<char*>(&table) + end, 0, sizeof table - end);
}

bool is_enabled(const DeviceConfig& device) {
  if (device.mesa_driver.empty()) return true;
  const char* list = std::getenv("RUSTICL_ENABLE");
  return list != nullptr &&
         (',' + std::string(list) + ',').find(',' + device.mesa_driver + ',') != std::string::npos;
}

std::vector<cl_platform_id> make_platforms() {
  std::vector<cl_platform_id> handles;
  for (const PlatformConfig& settings : config().platforms) {
    const auto platform = std::make_shared<Platform>();
    platform->config = &settings;
    platform->dispatch = &platform->table;
    fill_table(platform->table, settings.version);
    for (const DeviceConfig& device_settings : settings.devices) {
      if (!is_enabled(device_settings)) continue;
      const auto device = std::make_shared<Device>();
      device->config = &device_settings;
      device->dispatch = platform->dispatch;
      device->platform = platform.get();
      device->device = device.get();
      platform->devices.push_back(device.get());
      add_object(device);
    }
    handles.push_back(publish<cl_platform_id>(platform));
  }
  return handles;
}

cl_int get_platform_ids(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  static const std::vector<cl_platform_id> all = make_platforms();
  try {
    enter("clIcdGetPlatformIDsKHR", nullptr);
  } catch (const Refusal& refusal) {
    return refusal.code;
  }
  if (count != nullptr) *count = all.size();
  if (platforms != nullptr) std::copy_n(all.begin(), std::min<size_t>(room, all.size()), platforms);
  return all.empty() ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

void* find_by_name_alone(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(get_platform_ids);
  if (wanted == "clGetPlatformInfo") return reinterpret_cast<void*>(get_platform_info);
  return nullptr;
}

}  // namespace

void add_platform_calls(cl_icd_dispatch& table) {
  SIMULATE(clGetPlatformInfo, get_platform_info);
  SIMULATE(clGetDeviceIDs, get_device_ids);
  SIMULATE(clGetDeviceInfo, get_device_info);
  SIMULATE(clRetainDevice, keep_device);
  SIMULATE(clReleaseDevice, keep_device);
  SIMULATE(clGetExtensionFunctionAddressForPlatform, find_extension);
  table.clGetExtensionFunctionAddress = find_by_name_alone;
}

}  // namespace simulator

extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* name) {
  return simulator::find_by_name_alone(name);
}
