#include "engine/self_test.h"

#include <fmt/format.h>

#include "colour/shading.h"
#include "engine/opencl/measure.h"
#include "engine/opencl/opencl_engine.h"
#include "fractal/analysis/exact_count.h"
#include "fractal/orbit/reference_cache.h"

namespace mscope {

namespace {

constexpr Size test_size{16, 8};
constexpr double measuring_ms = 12;

[[noreturn]] void fail(const Engine& engine, const std::string& what) {
  throw DeviceError(fmt::format("the compute test {}", what), "the compute test", 0,
                    engine.device().name);
}

/// The view for direct iteration is at the neck of the set, half inside and half outside. The view
/// for perturbation is on the tip at i, where there is detail at any depth and counts stay low.
View test_view(Method method) {
  if (method == Method::direct) return {.radius = Decimal::parse("0.5"), .iterations = 2100};
  return {.re = Decimal::parse("1e-19"),
          .im = Decimal::parse("1"),
          .radius = Decimal::parse("1e-18"),
          .iterations = 300};
}

/// Compares every pixel's count with MPFR's.
EscapeData check_counts(Engine& engine, Arithmetic arithmetic) {
  const View view = test_view(arithmetic.method);
  const int64_t limit = *view.iterations;
  const auto reference =
      arithmetic.needs_reference() ? ReferenceCache().get({view, test_size, limit}) : nullptr;
  Job job = make_job(view, test_size, limit, arithmetic, reference);
  job.shortcuts = false;  // Pixels inside the set then need a second launch, which tests resuming.
  engine.resize(test_size);
  engine.compute(job, {Rect::whole(test_size)}, Layer::picture, {});
  EscapeData data;
  engine.read(Rect::whole(test_size), 1, data);
  for (int i = 0; i < static_cast<int>(test_size.area()); ++i) {
    const int x = i % test_size.width;
    const int y = i / test_size.width;
    const int64_t count = data.counts[i];
    if (count != count_pending &&
        counts_agree(count, exact_count(view, test_size, {x + 0.5, y + 0.5}, limit))) {
      continue;
    }
    if (const std::optional<int64_t> right = stable_count(view, test_size, x, y, limit)) {
      fail(engine, fmt::format("({}, {}) gave the count {} for {} at pixel {},{}",
                               arithmetic.doubles ? "f64" : "f32", name_of(arithmetic.method),
                               count, *right, x, y));
    }
  }
  return data;
}

/// Pans, paints and anti-aliases the data, and compares the pixels with the native engine's.
void check_painting(Engine& engine, const EscapeData& data) {
  const auto pictures_by = [&](Engine& painter) {
    std::vector<uint32_t> pixels(2 * test_size.area());
    Shading shading = Shading::of({}, fit_to(data));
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
  const std::vector<uint32_t> expected = pictures_by(*make_engine(native_device()));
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
      "the driver's clock gives {:.3g} ms for {:.3g} ms by the wall clock, which is used",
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

  for (const bool doubles : {false, true}) {
    if (doubles && !device.fp64) break;
    if (opencl != nullptr) {
      begin(doubles ? "building the f64 kernels" : "building the f32 kernels");
      with_driver(device, [&] {
        test.build_log += opencl->launcher().programs.build_log(doubles);
        if (doubles) return;
        begin("running a long loop");
        test.device.truncates_loops = truncates_loops(opencl->launcher());
      });
    }
    begin("measuring the device");
    (doubles ? test.device.f64_rate : test.device.f32_rate) =
        engine->measure_fma_rate(doubles, measuring_ms);
    for (const Method method : {Method::direct, Method::perturbed, Method::extended}) {
      begin("running the compute test");
      const EscapeData data = check_counts(*engine, {doubles, method});
      if (!doubles && method == Method::direct) check_painting(*engine, data);
    }
  }
  begin("comparing clocks");
  test.clock_problem = check_clock(*engine, test.device.f32_rate);
  test.device.clock_problem = test.clock_problem;
  if (opencl != nullptr) test.kernels = opencl->launcher().programs.kernels_in_use();
  return test;
}

}  // namespace mscope
