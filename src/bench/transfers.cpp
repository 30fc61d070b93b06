#include "bench/transfers.h"

#include <algorithm>
#include <cstring>

#include "base/progress.h"
#include "engine/opencl/pinned_memory.h"
#include "engine/self_test.h"

namespace mscope {

namespace {

constexpr double budget_ms = 40;

/// The median of a few transfers, each timed until the queue has drained.
KernelTime time_transfer(const cl::CommandQueue& queue,
                         const std::function<void(cl::Event*)>& enqueue) {
  const auto once = [&] {
    cl::Event event;
    const auto start = Clock::now();
    enqueue(&event);
    queue.finish();
    const double wall_ms = milliseconds_since(start);
    const cl_ulong span = event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                          event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    return KernelTime{wall_ms, static_cast<double>(static_cast<int64_t>(span)) / 1e6};
  };
  once();  // Drivers allocate at first use.
  std::vector<KernelTime> times;
  for (const auto start = Clock::now();
       times.size() < 3 || milliseconds_since(start) < budget_ms;) {
    times.push_back(once());
  }
  std::ranges::sort(times, {}, &KernelTime::wall_ms);
  return times[times.size() / 2];
}

void measure_size(const ClSession& session, size_t bytes, std::vector<TransferRow>& rows,
                  const std::stop_token& stop) {
  const cl::CommandQueue& queue = session.queue;
  const cl::Buffer buffer(session.context, CL_MEM_READ_WRITE, bytes);
  const auto add = [&](const char* direction, const char* memory, const auto& enqueue) {
    throw_if_stopped(stop);
    const KernelTime time = time_transfer(queue, enqueue);
    rows.push_back({session.facts.id, direction, memory, bytes,
                    static_cast<double>(bytes) / time.wall_ms / 1e6, clock_disagreement(time)});
  };
  const auto add_both_ways = [&](const char* memory, void* host) {
    std::memset(host, 1, bytes);
    add("host-to-device", memory, [&](cl::Event* event) {
      queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, host, nullptr, event);
    });
    add("device-to-host", memory, [&](cl::Event* event) {
      queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, host, nullptr, event);
    });
  };
  add_both_ways("pageable", std::vector<char>(bytes).data());
  add_both_ways("pinned", PinnedMemory(session, bytes).data());
  const cl::Buffer second(session.context, CL_MEM_READ_WRITE, bytes);
  add("on-device", "device", [&](cl::Event* event) {
    queue.enqueueCopyBuffer(buffer, second, 0, 0, bytes, nullptr, event);
  });
}

}  // namespace

std::vector<TransferRow> measure_transfers(const DeviceFacts& device, const std::stop_token& stop) {
  return with_driver(device, [&] {
    const ClSession session(device);
    std::vector<TransferRow> rows;
    // 32 MiB is a 4K frame. 512 MiB exceeds any GPU's cache, and is skipped on a CPU to save time.
    for (const size_t mebibytes : {1, 8, 32, 512}) {
      const size_t bytes = mebibytes << 20;
      if (bytes > session.largest_buffer || (mebibytes > 32 && device.type == DeviceType::cpu))
        break;
      DriverCall::note_progress();
      measure_size(session, bytes, rows, stop);
    }
    return rows;
  });
}

}  // namespace mscope
