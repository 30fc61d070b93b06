#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <thread>
#include <utility>

#include "tests/simulator/entry.h"

namespace simulator {

namespace {

struct Tally {
  std::mutex mutex;
  std::map<std::string, int> calls;
  std::map<const Fault*, int> matches;
};

Tally& tally() {
  static auto* const counts = new Tally;
  return *counts;
}

thread_local const Fault* silent_fault = nullptr;

/// What a fault can ask about a call.
struct Call {
  const char* name;
  const Device* device = nullptr;
  bool shares = false;
  std::shared_ptr<const Program> program;
};

std::shared_ptr<const Program> program_of(const void* handle) {
  const std::shared_ptr<Object> object = find_object(handle);
  const auto kernel = std::dynamic_pointer_cast<Kernel>(object);
  return kernel ? kernel->program : std::dynamic_pointer_cast<Program>(object);
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool applies(const Fault& fault, const Call& call) {
  if (fault.call != call.name || (fault.when_shared && !call.shares)) return false;
  if (!fault.device.empty() && (call.device == nullptr || call.device->config->name.find(
                                                              fault.device) == std::string::npos)) {
    return false;
  }
  for (const std::string& text : fault.program) {
    if (!call.program ||
        (call.program->options + "\n" + call.program->source).find(text) == std::string::npos) {
      return false;
    }
  }
  if (fault.with_gl && !gl_is_current()) return false;
  if (!fault.beside.empty() && !exists(std::getenv("OCL_ICD_VENDORS") + ("/" + fault.beside))) {
    return false;
  }
  if (!fault.trigger.empty() && !exists(fault.trigger)) return false;
  const int turn = tally().matches[&fault]++ - fault.after;
  return turn >= 0 && (fault.times < 0 || turn < fault.times);
}

const Fault* find_fault(const Call& call) {
  const std::scoped_lock lock(tally().mutex);
  if (tally().calls.empty()) report("loaded", "");
  ++tally().calls[call.name];
  for (const Fault& fault : config().faults) {
    if (applies(fault, call)) return &fault;
  }
  return nullptr;
}

void apply_fault(const Fault* fault, Context* context) {
  if (fault == nullptr) return;
  report("fault", fault->call);
  if (!fault->trigger.empty()) unlink(fault->trigger.c_str());
  if (fault->effect == "toil") {
    const std::clock_t end = std::clock() + fault->seconds * CLOCKS_PER_SEC;
    while (std::clock() < end) continue;
    return;
  }
  if (fault->effect == "wait")
    return std::this_thread::sleep_for(std::chrono::seconds(fault->seconds));
  if (fault->effect == "crash") {
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
  }
  while (fault->effect == "hang") pause();
  if (fault->effect == "drop" || fault->effect == "miscompute") {
    silent_fault = fault;
    return;
  }
  if (fault->effect == "lose" && context != nullptr) context->lost = fault->code;
  throw Refusal{fault->code};
}

/// Reports leaks and call counts. A probe's child exits without running destructors, so only the
/// program's main processes are checked.
[[gnu::destructor]] void at_unloading() {
  report_leaks();
  for (const auto& [call, count] : tally().calls)
    report("calls", call + " " + std::to_string(count));
  report("unloaded", "");
  apply_fault(find_fault({"exit"}), nullptr);
}

}  // namespace

const Fault* take_silent_fault() { return std::exchange(silent_fault, nullptr); }

void enter(const char* call, Device* device, bool shares) {
  apply_fault(find_fault({call, device, shares}), nullptr);
}

void enter(const char* call, const void* subject, const void* code) {
  const std::shared_ptr<Object> object = find_object(subject);
  if (!object) return enter(call, nullptr, false);
  auto* context = object->context ? object->context.get() : dynamic_cast<Context*>(object.get());
  const bool shares = context != nullptr && context->shares;
  apply_fault(find_fault({call, object->device, shares, program_of(code)}), context);

  // In a lost context, calls that do work fail, but releases and queries still succeed.
  const std::string_view name = call;
  const bool does_work = name.starts_with("clEnqueue") || name.starts_with("clCreate") ||
                         name == "clFinish" || name == "clFlush" || name == "clWaitForEvents";
  if (does_work && context != nullptr && context->lost != CL_SUCCESS) throw Refusal{context->lost};
}

}  // namespace simulator
