#include "engine/opencl/launcher.h"

#include <mutex>
#include <utility>

namespace mscope {

Launcher::Launcher(const ClSession& cl_session)
    : session(cl_session),
      programs(cl_session),
      launch_counter_(session.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof(uint32_t),
                      std::array<uint32_t, 1>{}.data()),
      launches_counted_(session, sizeof(uint32_t)) {}

void Launcher::enqueue(ShapedKernel& shaped, Size items) {
  const auto covering = [](size_t count, size_t group) { return divide_up(count, group) * group; };
  const cl::NDRange all(covering(items.width, shaped.group.width),
                        covering(items.height, shaped.group.height));
  // When two queues run one kernel at once, PoCL can abort in pocl_release_dlhandle_cache.
  static std::mutex pocl_turn;
  std::unique_lock turn(pocl_turn, std::defer_lock);
  if (session.facts.is_pocl()) turn.lock();
  // A CPU driver compiles each kernel at its first launch.
  const bool compiles =
      !std::exchange(shaped.launched, true) && session.facts.type == DeviceType::cpu;
  const DriverCall call(
      session.facts, compiles ? DriverCall::Activity::compiling : DriverCall::Activity::computing);
  let_go(event_);
  started_ = Clock::now();
  session.queue.enqueueNDRangeKernel(shaped.kernel, cl::NullRange, all,
                                     cl::NDRange(shaped.group.width, shaped.group.height), nullptr,
                                     &event_);
  ++launches_made_;
  if (turn || compiles) session.queue.finish();
}

double Launcher::event_milliseconds() const {
  // Errors are ignored: some drivers give no profiling times, and their devices are still usable.
  const auto stamp = [&](cl_profiling_info which) {
    cl_ulong nanoseconds = 0;
    clGetEventProfilingInfo(event_(), which, sizeof nanoseconds, &nanoseconds, nullptr);
    return nanoseconds;
  };
  const cl_ulong span = stamp(CL_PROFILING_COMMAND_END) - stamp(CL_PROFILING_COMMAND_START);
  return static_cast<double>(static_cast<int64_t>(span)) / 1e6;
}

double Launcher::wait() {
  session.queue.finish();
  const double milliseconds = milliseconds_since(started_);
  const cl_int status = event_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  if (status < 0) throw cl_failure("a kernel", status, session.facts.name);
  time_.wall_ms += milliseconds;
  time_.event_ms += event_milliseconds();
  return milliseconds;
}

void Launcher::count_by_event() {
  const double milliseconds = event_milliseconds();
  time_.wall_ms += std::clamp(milliseconds, 0.0, milliseconds_since(started_));
  time_.event_ms += milliseconds;
}

void Launcher::request_launch_count() {
  session.queue.enqueueReadBuffer(launch_counter_, CL_FALSE, 0, sizeof(uint32_t),
                                  launches_counted_.data());
}

void Launcher::check_launch_count() const {
  if (*static_cast<const uint32_t*>(launches_counted_.data()) == launches_made_) return;
  throw DeviceError("its driver dropped a kernel launch, and reported no error",
                    "clEnqueueNDRangeKernel", 0, session.facts.name);
}

KernelTime Launcher::take_time() { return std::exchange(time_, {}); }

}  // namespace mscope
