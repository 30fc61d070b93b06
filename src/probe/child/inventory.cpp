#include "probe/child/inventory.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <map>
#include <sstream>

#include "base/system.h"
#include "engine/opencl/opencl.h"
#include "present/cl_query.h"

namespace mscope {

namespace {

std::string size_text(cl_ulong bytes) {
  return bytes >= (1 << 20) ? fmt::format("{} MiB", bytes >> 20)
                            : fmt::format("{} KiB", bytes >> 10);
}

std::string with_single_spaces(const std::string& text) {
  std::istringstream words(text);
  return fmt::format("{}",
                     fmt::join(std::vector(std::istream_iterator<std::string>(words), {}), " "));
}

std::string float_features(cl_device_fp_config config) {
  return fmt::format("{}, {}", (config & CL_FP_FMA) != 0 ? "hardware fma" : "no hardware fma",
                     (config & CL_FP_DENORM) != 0 ? "denormals" : "no denormals");
}

std::vector<std::pair<std::string, std::string>> properties_of(cl_device_id device) {
  const auto count = [&](cl_device_info name) { return device_value<cl_uint>(device, name); };
  const auto size = [&](cl_device_info name) { return device_value<size_t>(device, name); };
  const auto bytes = [&](cl_device_info name) {
    return size_text(device_value<cl_ulong>(device, name));
  };
  const auto items = device_value<std::array<size_t, 3>>(device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  return {{"Version", device_text(device, CL_DEVICE_VERSION)},
          {"Language", device_text(device, CL_DEVICE_OPENCL_C_VERSION)},
          {"Compute units", fmt::format("{} at {} MHz", count(CL_DEVICE_MAX_COMPUTE_UNITS),
                                        count(CL_DEVICE_MAX_CLOCK_FREQUENCY))},
          {"Memory", fmt::format("{}, {}-bit addresses", bytes(CL_DEVICE_GLOBAL_MEM_SIZE),
                                 count(CL_DEVICE_ADDRESS_BITS))},
          {"Largest allocation", bytes(CL_DEVICE_MAX_MEM_ALLOC_SIZE)},
          {"Local memory", bytes(CL_DEVICE_LOCAL_MEM_SIZE)},
          {"Constant memory", bytes(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)},
          {"Largest work-group",
           fmt::format("{} ({})", size(CL_DEVICE_MAX_WORK_GROUP_SIZE), fmt::join(items, "x"))},
          {"Largest image", count(CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE
                                ? "no images"
                                : fmt::format("{}x{}", size(CL_DEVICE_IMAGE2D_MAX_WIDTH),
                                              size(CL_DEVICE_IMAGE2D_MAX_HEIGHT))},
          {"Floats",
           float_features(device_value<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG))},
          {"Extensions", with_single_spaces(device_text(device, CL_DEVICE_EXTENSIONS))}};
}

DeviceType type_of(cl_device_id device) {
  const auto type = device_value<cl_device_type>(device, CL_DEVICE_TYPE);
  if ((type & CL_DEVICE_TYPE_CPU) != 0) return DeviceType::cpu;
  return (type & CL_DEVICE_TYPE_GPU) != 0 ? DeviceType::gpu : DeviceType::other;
}

ListedDevice describe_device(cl_device_id device, const std::string& platform, int platform_index,
                             int device_index) {
  return {.facts = {.id = fmt::format("cl:{}.{}", platform_index, device_index),
                    .name = device_name(device),
                    .type = type_of(device),
                    .platform_index = platform_index,
                    .device_index = device_index,
                    // Apple's GPUs may report a configuration for doubles that they cannot compile.
                    .fp64 = has_extension(device, "cl_khr_fp64"),
                    .vendor = device_text(device, CL_DEVICE_VENDOR),
                    .driver = platform,
                    .driver_version = device_text(device, CL_DRIVER_VERSION),
                    .uuid = device_uuid(device),
                    .luid = device_luid(device),
                    .pci_address = device_pci_address(device)},
          .lists_gl_sharing = has_extension(device, "cl_khr_gl_sharing") ||
                              has_extension(device, "cl_APPLE_gl_sharing"),
          .lists_external_memory = has_extension(device, "cl_khr_external_memory") ||
                                   has_extension(device, "cl_khr_external_memory_opaque_fd") ||
                                   has_extension(device, "cl_khr_external_memory_win32"),
          .properties = properties_of(device)};
}

/// By number, since the headers name only those of the OpenCL version that is targeted.
std::string format_name(cl_uint value) {
  static const std::map<cl_uint, const char*> names{{0x10B0, "R"},
                                                    {0x10B1, "A"},
                                                    {0x10B2, "RG"},
                                                    {0x10B3, "RA"},
                                                    {0x10B4, "RGB"},
                                                    {0x10B5, "RGBA"},
                                                    {0x10B6, "BGRA"},
                                                    {0x10B7, "ARGB"},
                                                    {0x10B8, "INTENSITY"},
                                                    {0x10B9, "LUMINANCE"},
                                                    {0x10BA, "Rx"},
                                                    {0x10BB, "RGx"},
                                                    {0x10BC, "RGBx"},
                                                    {0x10BD, "DEPTH"},
                                                    {0x10BE, "DEPTH_STENCIL"},
                                                    {0x10BF, "sRGB"},
                                                    {0x10C0, "sRGBx"},
                                                    {0x10C1, "sRGBA"},
                                                    {0x10C2, "sBGRA"},
                                                    {0x10C3, "ABGR"},
                                                    {0x10D0, "SNORM_INT8"},
                                                    {0x10D1, "SNORM_INT16"},
                                                    {0x10D2, "UNORM_INT8"},
                                                    {0x10D3, "UNORM_INT16"},
                                                    {0x10D4, "UNORM_SHORT_565"},
                                                    {0x10D5, "UNORM_SHORT_555"},
                                                    {0x10D6, "UNORM_INT_101010"},
                                                    {0x10D7, "SIGNED_INT8"},
                                                    {0x10D8, "SIGNED_INT16"},
                                                    {0x10D9, "SIGNED_INT32"},
                                                    {0x10DA, "UNSIGNED_INT8"},
                                                    {0x10DB, "UNSIGNED_INT16"},
                                                    {0x10DC, "UNSIGNED_INT32"},
                                                    {0x10DD, "HALF_FLOAT"},
                                                    {0x10DE, "FLOAT"},
                                                    {0x10DF, "UNORM_INT24"},
                                                    {0x10E0, "UNORM_INT_101010_2"},
                                                    {0x40D0, "NV21_IMG"},
                                                    {0x40D1, "YV12_IMG"},
                                                    {0x4076, "YUYV_INTEL"},
                                                    {0x4077, "UYVY_INTEL"},
                                                    {0x4078, "YVYU_INTEL"},
                                                    {0x4079, "VYUY_INTEL"},
                                                    {0x410E, "NV12_INTEL"},
                                                    {0x10000006, "1RGB_APPLE"},
                                                    {0x10000007, "BGR1_APPLE"},
                                                    {0x10000008, "SFIXED14_APPLE"},
                                                    {0x10000009, "BIASED_HALF_APPLE"},
                                                    {0x10000010, "YCbYCr_APPLE"},
                                                    {0x10000011, "CbYCrY_APPLE"},
                                                    {0x10000012, "ABGR_APPLE"}};
  return names.contains(value) ? names.at(value) : fmt::format("{:#x}", value);
}

}  // namespace

std::vector<cl_device_id> devices_of(cl_platform_id platform, cl_int* error) {
  cl_uint count = 0;
  cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  std::vector<cl_device_id> devices(code == CL_SUCCESS ? count : 0);
  if (!devices.empty()) {
    code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr);
  }
  if (error != nullptr) *error = code;
  if (code != CL_SUCCESS) devices.clear();
  return devices;
}

std::vector<ListedPlatform> list_platforms() {
#if defined(_WIN32)
  // The DLL is opened by the first call, which would crash if it were missing.
  if (!loading_error("OpenCL.dll").empty()) return {};
#endif
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_platform_id> handles(count);
  if (clGetPlatformIDs(count, handles.data(), nullptr) != CL_SUCCESS) return {};

  std::vector<ListedPlatform> platforms;
  for (cl_platform_id handle : handles) {
    ListedPlatform platform{.name = platform_text(handle, CL_PLATFORM_NAME),
                            .version = platform_text(handle, CL_PLATFORM_VERSION)};
    cl_int error = CL_SUCCESS;
    for (cl_device_id device : devices_of(handle, &error)) {
      platform.devices.push_back(describe_device(device, platform.name,
                                                 static_cast<int>(platforms.size()),
                                                 static_cast<int>(platform.devices.size())));
    }
    if (error != CL_SUCCESS && error != CL_DEVICE_NOT_FOUND) {
      platform.error = "clGetDeviceIDs failed with " + describe_cl_code(error);
    }
    platforms.push_back(std::move(platform));
  }
  return platforms;
}

std::vector<std::string> image_formats(cl_device_id device) {
  if (device_value<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE) return {};
  std::vector<cl::ImageFormat> formats;
  try {
    cl::Context(cl::Device(device))
        .getSupportedImageFormats(CL_MEM_WRITE_ONLY, CL_MEM_OBJECT_IMAGE2D, &formats);
  } catch (const cl::Error& error) {
    return {cl_failure(error.what(), error.err(), "").what()};
  }
  std::map<cl_channel_order, std::string> types;
  for (const cl::ImageFormat& format : formats) {
    types[format.image_channel_order].append(" ").append(
        format_name(format.image_channel_data_type));
  }
  std::vector<std::string> lines;
  lines.reserve(types.size());
  for (const auto& [order, names] : types)
    lines.push_back(fmt::format("{}:{}", format_name(order), names));
  return lines;
}

}  // namespace mscope
