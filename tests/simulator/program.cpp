// Programs and kernels. This driver's "binary" is the source.

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include "tests/simulator/entry.h"

namespace simulator {

namespace {

constexpr std::string_view forbidden = "the_device_lacks_this";

/// Makes PoCL's compiler reject what the simulated device cannot do.
std::string restrictions(const DeviceConfig& device) {
  std::string text;
  const auto forbid = [&](std::initializer_list<const char*> names) {
    for (const char* name : names) {
      text.append("#undef ")
          .append(name)
          .append("\n#define ")
          .append(name)
          .append(" ")
          .append(forbidden)
          .append("\n");
    }
  };
  if (!device.fp64) {
    text += "#undef cl_khr_fp64\n#pragma clang diagnostic error \"-Wdouble-promotion\"\n";
    forbid({"double", "double2", "double3", "double4", "double8", "double16"});
  }
  if (!device.atomics) {
    forbid({"atomic_add", "atomic_sub", "atomic_inc", "atomic_dec", "atomic_min", "atomic_max",
            "atomic_or", "atomic_and", "atomic_xchg", "atomic_cmpxchg", "atom_add", "atom_inc"});
  }
  if (!device.images) {
    text += "#undef __IMAGE_SUPPORT__\n";
    forbid({"write_imagef"});
  }
  return text;
}

cl_program make_program(cl_context context, std::string source) {
  const auto program = make_in<Program>(get<Context>(context));
  program->source = std::move(source);
  return publish<cl_program>(program);
}

cl_program create_from_source(cl_context context, cl_uint count, const char** parts,
                              const size_t* lengths, cl_int*) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    source.append(parts[i],
                  lengths != nullptr && lengths[i] != 0 ? lengths[i] : std::strlen(parts[i]));
  }
  return make_program(context, source);
}

cl_program create_from_binary(cl_context context, cl_uint, const cl_device_id*,
                              const size_t* lengths, const unsigned char** binaries,
                              cl_int* statuses, cl_int*) {
  if (statuses != nullptr) statuses[0] = CL_SUCCESS;
  return make_program(context, {reinterpret_cast<const char*>(binaries[0]), lengths[0]});
}

cl_program load_build(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  const std::string binary = bytes.str();
  if (binary.empty()) return nullptr;
  const size_t size = binary.size();
  const auto* data = reinterpret_cast<const unsigned char*>(binary.data());
  return pocl().calls->clCreateProgramWithBinary(pocl().context, 1, &pocl().device, &size, &data,
                                                 nullptr, nullptr);
}

void save_build(cl_program real, const std::string& path) {
  size_t size = 0;
  pocl().calls->clGetProgramInfo(real, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  std::string binary(size, '\0');
  char* data = binary.data();
  pocl().calls->clGetProgramInfo(real, CL_PROGRAM_BINARIES, sizeof data, static_cast<void*>(&data),
                                 nullptr);
  const std::string staged = path + "." + std::to_string(gettid());
  std::ofstream(staged, std::ios::binary) << binary;
  std::rename(staged.c_str(), path.c_str());
}

std::string log_of(cl_program real) {
  std::string log(1 << 20, '\0');
  pocl().calls->clGetProgramBuildInfo(real, pocl().device, CL_PROGRAM_BUILD_LOG, log.size(),
                                      log.data(), nullptr);
  std::replace(log.begin(), log.end(), '\n', ' ');
  return log.substr(0, log.find('\0'));
}

/// Held by one thread at a time, among all processes and all copies of this library.
class FileLock {
 public:
  FileLock(const std::string& path, int flags)
      : file_(open(path.c_str(), flags | O_CLOEXEC, 0600)) {
    while (flock(file_, LOCK_EX) != 0 && errno == EINTR) continue;
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() { close(file_); }

 private:
  int file_;
};

/// A locked file in the cache that many processes share.
struct CacheEntry {
  explicit CacheEntry(const std::string& key)
      : path(config().binary_cache + "/" + std::to_string(std::hash<std::string>()(key))),
        lock(path + ".lock", O_CREAT | O_RDWR) {}

  std::string path;
  FileLock lock;
};

void compile(Program& program, const std::string& source, const std::string& options) {
  const char* text = source.c_str();
  program.real =
      pocl().calls->clCreateProgramWithSource(pocl().context, 1, &text, nullptr, nullptr);
  if (pocl().calls->clBuildProgram(program.real, 0, nullptr, options.c_str(), nullptr, nullptr) !=
      CL_SUCCESS) {
    program.log = log_of(program.real);
    violation("a kernel that this device cannot build: " + program.log, CL_BUILD_PROGRAM_FAILURE);
  }
}

/// Checks that the source uses nothing that the device lacks. This runs only the compiler's front
/// end; the costly binary is built without the restrictions, so that all devices can share it.
void check_restrictions(Program& program, const std::string& options) {
  const std::string prelude = restrictions(*program.device->config);
  if (prelude.empty()) return;
  const CacheEntry passed(options + prelude + program.source);
  if (access(passed.path.c_str(), F_OK) == 0) return;
  compile(program, prelude + program.source, options);
  pocl().calls->clReleaseProgram(std::exchange(program.real, nullptr));
  std::ofstream(passed.path) << "passed\n";
}

/// The source as a faulty compiler reads it. The program's own source stays, so that the fault
/// strikes a cached binary in the same way.
std::string misread(std::string source, const Fault& fault) {
  const auto& [right, wrong] = fault.replace;
  size_t at = source.find(right);
  if (right.empty() || at == std::string::npos) violation("a fault's text is not in the source");
  for (; at != std::string::npos; at = source.find(right, at + wrong.size()))
    source.replace(at, right.size(), wrong);
  return source;
}

cl_int build(cl_program handle, cl_uint, const cl_device_id*, const char* given,
             void (*)(cl_program, void*), void*) {
  const std::shared_ptr<Program> program = get<Program>(handle);
  const std::string& options = program->options;
  const Fault* fault = take_silent_fault();
  const std::string source = fault != nullptr ? misread(program->source, *fault) : program->source;
  if (program->device->platform->config->version.starts_with("OpenCL 1.1") &&
      options.find("-cl-std=CL1.2") != std::string::npos) {
    violation("a language version beyond the device's", CL_INVALID_BUILD_OPTIONS);
  }
  check_restrictions(*program, options);
  // The binaries are cached here because PoCL's own cache still runs the preprocessor, which would
  // take most of each test's time.
  const CacheEntry binary(options + source);
  program->real = load_build(binary.path);
  if (program->real == nullptr) {
    compile(*program, source, options);
    save_build(program->real, binary.path);
  } else {
    check(pocl().calls->clBuildProgram(program->real, 0, nullptr, given, nullptr, nullptr),
          "clBuildProgram");
  }
  return CL_SUCCESS;
}

cl_int get_build_info(cl_program handle, cl_device_id, cl_program_build_info name, size_t room,
                      void* value, size_t* size) {
  const std::shared_ptr<Program> program = get<Program>(handle);
  if (name != CL_PROGRAM_BUILD_LOG) violation("a build query that the simulator lacks");
  return Reply{room, value, size}.text(program->device->config->build_log + program->log);
}

cl_int get_program_info(cl_program handle, cl_program_info name, size_t room, void* value,
                        size_t* size) {
  const std::shared_ptr<Program> program = get<Program>(handle);
  const Reply reply{room, value, size};
  switch (name) {
    case CL_PROGRAM_NUM_DEVICES:
      return reply(cl_uint{1});
    case CL_PROGRAM_DEVICES:
      return reply(program->device->handle<cl_device_id>());
    case CL_PROGRAM_BINARY_SIZES:
      return reply(program->source.size());
    case CL_PROGRAM_BINARIES:
      if (size != nullptr) *size = sizeof(char*);
      if (value != nullptr)
        program->source.copy(*static_cast<char**>(value), program->source.size());
      return CL_SUCCESS;
    default:
      violation("a program query that the simulator lacks", CL_INVALID_VALUE);
  }
}

cl_kernel create_kernel(cl_program handle, const char* name, cl_int*) {
  const std::shared_ptr<Program> program = get<Program>(handle);
  if (program->real == nullptr)
    violation("a kernel of a program that is not built", CL_INVALID_PROGRAM_EXECUTABLE);
  const auto kernel = make_in<Kernel>(program->context);
  kernel->program = program;
  kernel->name = name;
  cl_int error = CL_SUCCESS;
  kernel->real = pocl().calls->clCreateKernel(program->real, name, &error);
  check(error, "clCreateKernel");
  return publish<cl_kernel>(kernel);
}

cl_int get_group_info(cl_kernel handle, cl_device_id, cl_kernel_work_group_info name, size_t room,
                      void* value, size_t* size) {
  const std::shared_ptr<Kernel> kernel = get<Kernel>(handle);
  const DeviceConfig& device = *kernel->device->config;
  const Reply reply{room, value, size};
  if (name == CL_KERNEL_WORK_GROUP_SIZE) return reply(device.work_items.front());
  if (name == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
    return reply(size_t{device.type == "gpu" ? 32U : 1U});
  return pocl().calls->clGetKernelWorkGroupInfo(kernel->real, pocl().device, name, room, value,
                                                size);
}

cl_int set_argument(cl_kernel handle, cl_uint index, size_t size, const void* value) {
  const std::shared_ptr<Kernel> kernel = get<Kernel>(handle);
  const void* candidate = nullptr;
  if (size == sizeof(cl_mem) && value != nullptr)
    std::memcpy(static_cast<void*>(&candidate), value, size);
  kernel->memories.erase(index);
  if (const auto memory = std::dynamic_pointer_cast<Memory>(find_object(candidate))) {
    if (memory->context != kernel->context)
      violation("an argument of another context", CL_INVALID_MEM_OBJECT);
    kernel->memories[index] = memory;
    value = static_cast<const void*>(&memory->real);
  }
  check(pocl().calls->clSetKernelArg(kernel->real, index, size, value), "clSetKernelArg");
  return CL_SUCCESS;
}

void check_shape(const DeviceConfig& device, cl_uint dimensions, const size_t* global,
                 const size_t* local) {
  size_t group = 1;
  for (cl_uint i = 0; i < dimensions; ++i) {
    if (global[i] == 0) violation("an empty launch", CL_INVALID_GLOBAL_WORK_SIZE);
    if (local == nullptr) continue;
    if (local[i] > device.work_items[i])
      violation("a work-group side beyond the device's", CL_INVALID_WORK_ITEM_SIZE);
    if (global[i] % local[i] != 0)
      violation("a launch of part of a work-group", CL_INVALID_WORK_GROUP_SIZE);
    group *= local[i];
  }
  if (group > device.work_items.front())
    violation("a work-group beyond the device's largest", CL_INVALID_WORK_GROUP_SIZE);
}

cl_int launch(cl_command_queue queue_handle, cl_kernel handle, cl_uint dimensions,
              const size_t* offset, const size_t* global, const size_t* local, cl_uint,
              const cl_event*, cl_event* event) {
  const std::shared_ptr<Queue> queue = get<Queue>(queue_handle);
  const std::shared_ptr<Kernel> kernel = get<Kernel>(handle);
  const DeviceConfig& device = *kernel->device->config;
  if (queue->context != kernel->context)
    violation("a kernel of another context", CL_INVALID_CONTEXT);
  check_shape(device, dimensions, global, local);
  for (const auto& [index, argument] : kernel->memories) {
    const std::shared_ptr<Memory> memory = argument.lock();
    if (!memory) violation("a kernel argument that was released", CL_INVALID_MEM_OBJECT);
    if (memory->texture != 0 && !memory->acquired)
      violation("a shared image used without acquiring it");
    memory->make_resident();
  }

  // Launches take turns within a process, because PoCL aborts when two queues run one kernel on
  // grids of different sizes.
  const FileLock alone("/proc/self", O_RDONLY);
  const Clock::time_point start = Clock::now();
  if (take_silent_fault() == nullptr) {
    check(pocl().calls->clEnqueueNDRangeKernel(queue->real, kernel->real, dimensions, offset,
                                               global, local, 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
  }
  pocl().calls->clFinish(queue->real);
  std::chrono::duration<double, std::nano> paced(
      kernel->name.find(device.paced_kernels) != std::string::npos ? device.ns_per_item : 0);
  for (cl_uint i = 0; i < dimensions; ++i) paced *= static_cast<double>(global[i]);
  const decltype(paced) slowed = (Clock::now() - start) * device.slowdown;
  complete(queue, start, event,
           std::chrono::duration_cast<Clock::duration>(std::max(paced, slowed)));
  return CL_SUCCESS;
}

}  // namespace

void note_options(cl_program program, const char* options) {
  get<Program>(program)->options = options != nullptr ? options : "";
}

void add_program_calls(cl_icd_dispatch& table) {
  SIMULATE(clCreateProgramWithSource, create_from_source);
  SIMULATE(clCreateProgramWithBinary, create_from_binary);
  SIMULATE(clBuildProgram, build);
  SIMULATE(clGetProgramBuildInfo, get_build_info);
  SIMULATE(clGetProgramInfo, get_program_info);
  SIMULATE(clCreateKernel, create_kernel);
  SIMULATE(clGetKernelWorkGroupInfo, get_group_info);
  SIMULATE(clSetKernelArg, set_argument);
  SIMULATE(clEnqueueNDRangeKernel, launch);
}

}  // namespace simulator
