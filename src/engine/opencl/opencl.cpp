#include "engine/opencl/opencl.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

namespace mscope {

std::string describe_cl_code(int code) {
#define NAMED(constant) {constant, #constant}
  static const std::map<int, const char*> names{NAMED(CL_SUCCESS),
                                                NAMED(CL_DEVICE_NOT_FOUND),
                                                NAMED(CL_DEVICE_NOT_AVAILABLE),
                                                NAMED(CL_COMPILER_NOT_AVAILABLE),
                                                NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                                                NAMED(CL_OUT_OF_RESOURCES),
                                                NAMED(CL_OUT_OF_HOST_MEMORY),
                                                NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
                                                NAMED(CL_MEM_COPY_OVERLAP),
                                                NAMED(CL_IMAGE_FORMAT_MISMATCH),
                                                NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
                                                NAMED(CL_BUILD_PROGRAM_FAILURE),
                                                NAMED(CL_MAP_FAILURE),
                                                NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
                                                NAMED(CL_INVALID_VALUE),
                                                NAMED(CL_INVALID_DEVICE_TYPE),
                                                NAMED(CL_INVALID_PLATFORM),
                                                NAMED(CL_INVALID_DEVICE),
                                                NAMED(CL_INVALID_CONTEXT),
                                                NAMED(CL_INVALID_QUEUE_PROPERTIES),
                                                NAMED(CL_INVALID_COMMAND_QUEUE),
                                                NAMED(CL_INVALID_HOST_PTR),
                                                NAMED(CL_INVALID_MEM_OBJECT),
                                                NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
                                                NAMED(CL_INVALID_IMAGE_SIZE),
                                                NAMED(CL_INVALID_BINARY),
                                                NAMED(CL_INVALID_BUILD_OPTIONS),
                                                NAMED(CL_INVALID_PROGRAM),
                                                NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
                                                NAMED(CL_INVALID_KERNEL_NAME),
                                                NAMED(CL_INVALID_KERNEL_DEFINITION),
                                                NAMED(CL_INVALID_KERNEL),
                                                NAMED(CL_INVALID_ARG_INDEX),
                                                NAMED(CL_INVALID_ARG_VALUE),
                                                NAMED(CL_INVALID_ARG_SIZE),
                                                NAMED(CL_INVALID_KERNEL_ARGS),
                                                NAMED(CL_INVALID_WORK_DIMENSION),
                                                NAMED(CL_INVALID_WORK_GROUP_SIZE),
                                                NAMED(CL_INVALID_WORK_ITEM_SIZE),
                                                NAMED(CL_INVALID_GLOBAL_OFFSET),
                                                NAMED(CL_INVALID_EVENT_WAIT_LIST),
                                                NAMED(CL_INVALID_EVENT),
                                                NAMED(CL_INVALID_OPERATION),
                                                NAMED(CL_INVALID_GL_OBJECT),
                                                NAMED(CL_INVALID_BUFFER_SIZE),
                                                NAMED(CL_INVALID_MIP_LEVEL),
                                                NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
                                                NAMED(CL_INVALID_PROPERTY),
                                                NAMED(CL_INVALID_IMAGE_DESCRIPTOR),
                                                NAMED(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR),
                                                NAMED(CL_PLATFORM_NOT_FOUND_KHR)};
#undef NAMED
  const auto name = names.find(code);
  return fmt::format("{} ({})", name == names.end() ? "unknown error" : name->second, code);
}

DeviceError cl_failure(const std::string& call, int code, const std::string& device) {
  return {fmt::format("{} failed with {}", call, describe_cl_code(code)), call, code, device};
}

cl::Device find_cl_device(const DeviceFacts& device) {
  return with_driver(device, [&] {
    // Drivers initialise their devices at the first listing, which is not always thread-safe.
    static std::mutex listing;
    const std::scoped_lock lock(listing);
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    std::vector<cl::Device> devices;
    if (static_cast<size_t>(device.platform_index) < platforms.size()) {
      platforms[device.platform_index].getDevices(CL_DEVICE_TYPE_ALL, &devices);
    }
    if (static_cast<size_t>(device.device_index) >= devices.size()) {
      throw cl_failure("clGetDeviceIDs", CL_DEVICE_NOT_FOUND, device.name);
    }
    return devices[device.device_index];
  });
}

ClSession::ClSession(const DeviceFacts& device_facts, const cl::Context& shared_context)
    : facts(device_facts), device(find_cl_device(device_facts)), context(shared_context) {
  with_driver(facts, [&] {
    if (context() == nullptr) context = cl::Context(device);
    queue = cl::CommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE);
    memory = MemoryBudget::of(facts, device);
    largest_buffer =
        std::min<size_t>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(), memory->total());
  });
}

}  // namespace mscope
