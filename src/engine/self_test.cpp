#include "engine/self_test.h"

#include <fmt/format.h>

#include "colour/looks.h"
#include "colour/shading.h"
#include "engine/kernel_trial.h"
#include "engine/opencl/measure.h"
#include "engine/opencl/opencl_engine.h"

namespace mscope {

namespace {

constexpr Size test_size{16, 8};
constexpr double measuring_ms = 12;

[[noreturn]] void fail(const Engine& engine, const std::string& what) {
  throw DeviceError(fmt::format("the compute test {}", what), "the compute test", 0,
                    engine.device().name);
}

/// Pans, paints and anti-aliases a picture, and compares the pixels with the native engine's.
void check_painting(Engine& engine, const Colouring& colouring) {
  const std::unique_ptr<Engine> native = make_engine(native_device());
  Job job = make_job({}, test_size, 100, {}, nullptr);
  job.traces = all_traces_for(colouring);
  const EscapeData data = compute_all(*native, job, test_size);
  const auto pictures_by = [&](Engine& painter) {
    std::vector<uint32_t> pixels(2 * test_size.area());
    Shading shading = Shading::of(colouring, fit_to(data), job.limit, test_size);
    painter.resize(test_size);
    painter.write(0, 0, data, Layer::picture);
    painter.shift(1, -1);
    painter.paint_into(shading, pixels.data());
    painter.accumulate(shading, Layer::picture);
    shading.parameters.samples = 1;
    painter.paint_into(shading, pixels.data() + test_size.area());
    return pixels;
  };
  const std::vector<uint32_t> pixels = pictures_by(engine);
  const std::vector<uint32_t> expected = pictures_by(*native);
  for (size_t i = 0; i < pixels.size(); ++i) {
    for (const int shift : {0, 8, 16, 24}) {
      // Devices round logarithms differently, which can pick a neighbour in the palette.
      const auto part = [&](uint32_t pixel) { return static_cast<int>(pixel >> shift & 255); };
      if (std::abs(part(pixels[i]) - part(expected[i])) <= 8) continue;
      fail(engine, fmt::format("painted {:08x} for {:08x}", pixels[i], expected[i]));
    }
  }
}

/// Returns how the driver's clock disagrees with the wall clock, or "" if any of five tries agrees.
/// One try is not enough, because a busy machine lengthens only the wall clock's time.
std::string check_clock(Engine& engine, double fma_rate) {
  const View view{.re = Decimal::parse("-0.2"), .radius = Decimal::parse("0.1")};
  const Size size{256, 256};
  const double steps_in_5_ms = fma_rate * 0.005 / 4;
  const auto limit = std::clamp<int64_t>(std::llround(steps_in_5_ms / size.area()), 64, 1 << 18);
  Job job = make_job(view, size, limit, {false, Method::direct}, nullptr);
  job.shortcuts = false;
  engine.resize(size);
  std::string problem;
  for (int attempt = 0; attempt < 5; ++attempt) {
    engine.take_kernel_time();
    engine.compute(job, {Rect::whole(size)}, Layer::picture, {});
    problem = clock_disagreement(engine.take_kernel_time());
    if (problem.empty()) break;
  }
  return problem;
}

}  // namespace

std::string clock_disagreement(const KernelTime& time) {
  if (time.event_ms < 0) return "the driver's events end before they begin; the wall clock is used";
  // The wall clock may well be longer: it includes queueing each launch and noticing its end.
  const bool too_long = time.event_ms > 1.1 * time.wall_ms + 0.05;
  const bool too_short = time.wall_ms > 4 * time.event_ms + 0.5;
  if (!too_long && !too_short) return "";
  return fmt::format(
      "the driver's clock gives {:.2f} ms for {:.2f} ms by the wall clock, which is used",
      time.event_ms, time.wall_ms);
}

SelfTest run_self_test(const DeviceFacts& device, void (*step)(const char* name)) {
  const auto begin = [&](const char* name) {
    if (step != nullptr) step(name);
  };
  SelfTest test{device};
  begin("making a context");
  std::unique_ptr<Engine> engine = make_engine(device);
  auto* const opencl = dynamic_cast<OpenClEngine*>(engine.get());

  const auto draw = [&](const Job& job, Size size) { return compute_all(*engine, job, size); };
  const auto test_precision = [&](bool doubles) {
    if (opencl != nullptr) {
      begin(doubles ? "building the f64 kernels" : "building the f32 kernels");
      with_driver(device, [&] {
        test.build_log += opencl->launcher().programs.build_log({.doubles = doubles});
        if (doubles) return;
        begin("running a long loop");
        test.device.truncates_loops = truncates_loops(opencl->launcher());
      });
    }
    for (const Method method : {Method::direct, Method::perturbed, Method::extended}) {
      begin(doubles ? "running the compute test in f64" : "running the compute test");
      const Job job{.arithmetic = {doubles, method}};
      if (opencl != nullptr) {
        opencl->run_trial(job);
      } else if (const KernelTrial trial = try_kernel(job, draw); !trial.fault.empty()) {
        fail(*engine, "found that " + trial.fault);
      }
    }
    begin(doubles ? "measuring the device in f64" : "measuring the device");
    return engine->measure_fma_rate(doubles, measuring_ms);
  };

  test.device.f32_rate = test_precision(false);
  begin("running the compute test");
  for (const Colouring& colouring : {Colouring(), find_look("relief").colouring})
    check_painting(*engine, colouring);
  begin("comparing clocks");
  test.clock_problem = check_clock(*engine, test.device.f32_rate);
  test.device.clock_problem = test.clock_problem;
  // Doubles come last, because an error may leave the engine of no further use.
  try {
    if (device.fp64) test.device.f64_rate = test_precision(true);
  } catch (const DeviceError& error) {
    test.device.fp64 = false;
    test.device.fp64_problem = error.what();
  }
  return test;
}

}  // namespace mscope
