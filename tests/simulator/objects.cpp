#include "tests/simulator/objects.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <mutex>
#include <thread>

namespace simulator {

namespace {

struct Registry {
  std::mutex mutex;
  std::map<const void*, std::shared_ptr<Object>> objects;
};

Registry& registry() {
  static auto* const all = new Registry;
  return *all;
}

}  // namespace

void report(const std::string& kind, const std::string& text) {
  const std::string line = std::to_string(getpid()) + "\t" + kind + "\t" + text + "\n";
  const int log =
      open((library_path() + ".log").c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (write(log, line.data(), line.size()) < 0) std::abort();
  close(log);
}

void violation(const std::string& what, cl_int code) {
  report("violation", what);
  throw Refusal{code};
}

void check(cl_int code, const char* call) {
  if (code != CL_SUCCESS)
    violation(std::string("PoCL refused ") + call + ": " + std::to_string(code), code);
}

std::shared_ptr<Object> find_object(const void* handle) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().objects.find(handle);
  return found != registry().objects.end() ? found->second : nullptr;
}

void add_object(const std::shared_ptr<Object>& object) {
  const std::scoped_lock lock(registry().mutex);
  registry().objects[object->handle<const void*>()] = object;
}

cl_int retain_object(const void* handle) {
  const std::shared_ptr<Object> object = get<Object>(handle);
  const std::scoped_lock lock(registry().mutex);
  ++object->references;
  return CL_SUCCESS;
}

cl_int release_object(const void* handle) {
  const std::shared_ptr<Object> object = get<Object>(handle);
  const std::scoped_lock lock(registry().mutex);
  if (--object->references == 0) registry().objects.erase(handle);
  return CL_SUCCESS;
}

void report_leaks() {
  const std::scoped_lock lock(registry().mutex);
  for (const auto& [handle, object] : registry().objects) {
    const std::string kind = object->kind();
    if (kind != "platform" && kind != "device") report("leak", kind);
  }
}

cl_int Reply::bytes(const void* data, size_t count) const {
  if (size != nullptr) *size = count;
  if (value == nullptr) return CL_SUCCESS;
  if (room < count) violation("too little room for an answer", CL_INVALID_VALUE);
  if (count > 0) std::memcpy(value, data, count);
  return CL_SUCCESS;
}

const Pocl& pocl() {
  static const Pocl real = [] {
    void* library = dlopen("libpocl.so.2", RTLD_LAZY);
    if (library == nullptr) violation("PoCL is not installed");
    const auto find =
        reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"));
    cl_platform_id platform = nullptr;
    reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(find("clIcdGetPlatformIDsKHR"))(1, &platform,
                                                                                nullptr);
    Pocl found{.calls = *reinterpret_cast<const cl_icd_dispatch**>(platform)};
    check(found.calls->clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &found.device, nullptr),
          "clGetDeviceIDs");
    found.context =
        found.calls->clCreateContext(nullptr, 1, &found.device, nullptr, nullptr, nullptr);
    return found;
  }();
  return real;
}

Queue::~Queue() {
  if (real != nullptr) pocl().calls->clReleaseCommandQueue(real);
}

Program::~Program() {
  if (real != nullptr) pocl().calls->clReleaseProgram(real);
}

Kernel::~Kernel() {
  if (real != nullptr) pocl().calls->clReleaseKernel(real);
}

void complete(const std::shared_ptr<Queue>& queue, Clock::time_point start, cl_event* event,
              Clock::duration at_least) {
  const Clock::time_point begins = std::max(start, queue->busy_until);
  queue->busy_until = std::max(Clock::now(), begins + at_least);
  if (event == nullptr) return;
  const auto made = make_in<Event>(queue->context);
  made->queue = queue;
  made->start = begins;
  made->end = queue->busy_until;
  *event = publish<cl_event>(made);
}

void wait_for(Queue& queue) {
  std::this_thread::sleep_until(queue.busy_until);
  queue.owes_a_wait = false;
}

}  // namespace simulator
