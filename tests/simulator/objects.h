#pragma once

#include <CL/cl_icd.h>

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tests/simulator/config.h"

namespace simulator {

using Clock = std::chrono::steady_clock;

/// Thrown to make the current OpenCL call return this error code.
struct Refusal {
  cl_int code;
};

/// The program broke a rule. Reports it, which fails the test, and ends the call.
[[noreturn]] void violation(const std::string& what, cl_int code = CL_INVALID_OPERATION);

/// Adds a line to the log.
void report(const std::string& kind, const std::string& text);

struct Device;
struct Context;

struct Object {
  virtual ~Object() = default;
  virtual const char* kind() const = 0;

  /// The program's handle points here, where the loader expects the table.
  const cl_icd_dispatch* dispatch = nullptr;
  /// Counts only the program's references. Objects keep each other alive through shared_ptr.
  int references = 1;
  Device* device = nullptr;
  std::shared_ptr<Context> context;

  template <class Handle>
  Handle handle() {
    return reinterpret_cast<Handle>(&dispatch);
  }
};

struct Platform : Object {
  const char* kind() const override { return "platform"; }
  const PlatformConfig* config = nullptr;
  std::vector<Device*> devices;
  cl_icd_dispatch table{};
};

struct Device : Object {
  const char* kind() const override { return "device"; }
  const DeviceConfig* config = nullptr;
  Platform* platform = nullptr;
  std::atomic<uint64_t> allocated = 0;
  std::atomic<uint64_t> resident = 0;  ///< Less than `allocated` while lazy buffers are unused.
};

struct Context : Object {
  const char* kind() const override { return "context"; }
  bool shares = false;
  std::atomic<cl_int> lost = CL_SUCCESS;
};

/// Commands run as soon as they are enqueued. A slower device is simulated by making waits last
/// until `busy_until`.
struct Queue : Object {
  ~Queue() override;
  const char* kind() const override { return "queue"; }
  cl_command_queue real = nullptr;
  cl_command_queue_properties properties = 0;
  Clock::time_point busy_until;
  bool owes_a_wait = false;  ///< An image went back to GL, and nobody has waited since.
};

struct Event : Object {
  const char* kind() const override { return "event"; }
  std::shared_ptr<Queue> queue;
  Clock::time_point start;
  Clock::time_point end;
};

struct Memory : Object {
  ~Memory() override;
  const char* kind() const override { return "memory"; }
  /// Takes the device's memory, or throws Refusal when too little is available.
  void make_resident();
  bool resident = false;
  cl_mem real = nullptr;
  size_t bytes = 0;
  size_t width = 0;
  size_t height = 0;
  unsigned texture = 0;    ///< Nonzero for a shared image.
  unsigned gl_memory = 0;  ///< Nonzero for external memory, whose texture is the driver's own.
  bool acquired = false;
};

struct Program : Object {
  ~Program() override;
  const char* kind() const override { return "program"; }
  std::string source;
  std::string options;
  std::string log;
  cl_program real = nullptr;
};

struct Kernel : Object {
  ~Kernel() override;
  const char* kind() const override { return "kernel"; }
  std::shared_ptr<Program> program;
  std::string name;
  cl_kernel real = nullptr;
  std::map<cl_uint, std::weak_ptr<Memory>> memories;
};

/// Null for what is not a live handle.
std::shared_ptr<Object> find_object(const void* handle);
void add_object(const std::shared_ptr<Object>& object);
cl_int retain_object(const void* handle);
cl_int release_object(const void* handle);

/// Reports the objects that the program still holds.
void report_leaks();

template <class Kind>
std::shared_ptr<Kind> get(const void* handle) {
  std::shared_ptr<Kind> object = std::dynamic_pointer_cast<Kind>(find_object(handle));
  if (!object) violation("a handle that is released, or of the wrong kind", CL_INVALID_VALUE);
  return object;
}

/// A new object of a context. add_object() hands it to the program.
template <class Kind>
std::shared_ptr<Kind> make_in(const std::shared_ptr<Context>& context) {
  auto object = std::make_shared<Kind>();
  object->dispatch = context->dispatch;
  object->device = context->device;
  object->context = context;
  return object;
}

template <class Handle, class Kind>
Handle publish(const std::shared_ptr<Kind>& object) {
  add_object(object);
  return object->template handle<Handle>();
}

/// Where a clGet...Info call wants its answer.
struct Reply {
  size_t room;
  void* value;
  size_t* size;

  cl_int bytes(const void* data, size_t count) const;
  cl_int text(const std::string& string) const { return bytes(string.c_str(), string.size() + 1); }
  template <class Value>
  cl_int operator()(const Value& answer) const {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some answers are handles.
    return bytes(static_cast<const void*>(&answer), sizeof(Value));
  }
};

/// PoCL, which does the real computing.
struct Pocl {
  const cl_icd_dispatch* calls;
  cl_device_id device;
  cl_context context;
};
const Pocl& pocl();

/// Ends the call with PoCL's code, as a violation, unless that is success.
void check(cl_int code, const char* call);

/// Records a command on the queue, lasting from `start` until now, or for `at_least` if that is
/// longer. Makes its event if `event` is not null.
void complete(const std::shared_ptr<Queue>& queue, Clock::time_point start, cl_event* event,
              Clock::duration at_least = {});
void wait_for(Queue& queue);

/// GL's functions, found as rusticl and Intel's driver find them: among the global symbols.
void* gl_function(const char* name);
bool gl_is_current();

}  // namespace simulator
