#include "engine/opencl/measure.h"

namespace mscope {

double measure_fma_rate(Launcher& launcher, bool doubles, double milliseconds) {
  const ClSession& session = launcher.session;
  const bool on_cpu = session.facts.type == DeviceType::cpu;
  ShapedKernel& kernel =
      launcher.programs.kernel("fma_peak", {on_cpu ? 32 : 256, 1}, {.doubles = doubles});
  const cl::Buffer results(session.context, CL_MEM_READ_WRITE, sizeof(float));
  const int units = static_cast<int>(session.device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
  const int items = units * (on_cpu ? 512 : 4096);
  const double per_round = 384.0 * items * launcher.programs.abilities().lanes;
  const auto run = [&](int rounds) {
    launcher.start(kernel, {items, 1}, results, rounds, 0.5F);
    return launcher.wait();
  };

  run(1);  // Some drivers compile at the first launch.
  const double launch_ms = std::min(milliseconds / 4, 10.0);
  double best = 0;
  int rounds = 1;
  for (const auto start = Clock::now(); best == 0 || milliseconds_since(start) < milliseconds;) {
    const double taken = run(rounds);
    best = std::max(best, per_round * rounds / taken * 1000);
    rounds = static_cast<int>(std::clamp(rounds * std::min(launch_ms / taken, 8.0), 1.0, 16384.0));
  }
  launcher.take_time();
  return best;
}

bool truncates_loops(Launcher& launcher) {
  constexpr int trips = 200'000;
  float made = 0;
  const cl::Buffer result(launcher.session.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                          sizeof made, &made);
  launcher.start(launcher.programs.kernel("count_trips", {1, 1}), {1, 1}, result, trips);
  launcher.wait();
  launcher.session.queue.enqueueReadBuffer(result, CL_TRUE, 0, sizeof made, &made);
  return made != trips;
}

}  // namespace mscope
