// Prints a Markdown table of the time of one step of a long orbit, with GMP, on one thread, on all
// threads and on each GPU. The status is 1 if any of them gets a bit wrong.
//
//     cmake --build build --target time-orbit-steps
//     build/time-orbit-steps [FORMULA [DIGITS...]]
#include <fmt/format.h>

#include <random>

#include "base/progress.h"
#include "base/system.h"
#include "engine/opencl/opencl.h"
#include "engine/orbit_stepper.h"
#include "fractal/orbit/long_stepper.h"

using namespace mscope;

namespace {

void add_gpus(std::vector<std::unique_ptr<LongStepper>>& steppers) {
  std::array<cl_platform_id, 16> platforms{};
  cl_uint count = 0;
  clGetPlatformIDs(platforms.size(), platforms.data(), &count);
  for (int p = 0; p < static_cast<int>(std::min<size_t>(count, platforms.size())); ++p) {
    std::vector<cl::Device> devices;
    cl::Platform(platforms.at(p)).getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (int d = 0; d < std::ssize(devices); ++d) {
      if ((devices[d].getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) == 0) continue;
      steppers.push_back(make_orbit_stepper({.id = fmt::format("cl:{}.{}", p, d),
                                             .name = devices[d].getInfo<CL_DEVICE_NAME>(),
                                             .type = DeviceType::gpu,
                                             .platform_index = p,
                                             .device_index = d}));
    }
  }
}

/// z and c have random digits, and are small enough for the orbit to stay bounded.
LongState random_state(const StageProgram& program, double digits) {
  const size_t words =
      (static_cast<size_t>(digits * std::log2(10) / 32) / word_group + 2) * word_group;
  LongState state;
  for (const auto& [re, im] : program.given)
    state.registers.push_back({long_fixed(re, words), long_fixed(im, words)});
  std::mt19937 random(1);
  for (const int number : {StageProgram::z, StageProgram::c}) {
    for (LongFixed& part : state.registers[number]) {
      std::generate_n(part.begin(), words - whole_words, std::ref(random));
      part[words - whole_words - 1] /= 4;
    }
  }
  return state;
}

/// The median over batches of about 20 ms, which is how an orbit makes its steps.
double microseconds_of(const std::function<void(int steps)>& run) {
  std::vector<double> times;
  int steps = 1;
  while (times.size() < 21) {
    const Clock::time_point began = Clock::now();
    run(steps);
    times.push_back(1000 * milliseconds_since(began) / steps);
    steps = static_cast<int>(std::clamp(20'000 / times.back(), 1.0, 1024.0));
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace

int main(int count, char** arguments) try {
  const StageProgram program({.formula = Formula::parse(count > 1 ? arguments[1] : "mandelbrot")});
  std::vector<double> lengths{1e4, 1e5, 1e6};
  if (count > 2) lengths.clear();
  for (int i = 2; i < count; ++i) lengths.push_back(std::max(std::stod(arguments[i]), 1000.0));

  std::vector<std::unique_ptr<LongStepper>> steppers;
  steppers.push_back(make_processor_stepper(1));
  steppers.push_back(make_processor_stepper(processor_threads()));
  add_gpus(steppers);
  fmt::print("| Digits | One square with GMP, µs | One thread | Up to {} threads |",
             processor_threads());
  for (size_t i = 2; i < steppers.size(); ++i) fmt::print(" {} |", steppers[i]->name());
  fmt::print("\n|---|---|");
  for (size_t i = 0; i < steppers.size(); ++i) fmt::print("---|");

  bool all_right = true;
  for (const double digits : lengths) {
    const LongState start = random_state(program, digits);
    const LongComplex& z = start.registers[StageProgram::z];
    LongComplex square = z;
    fmt::print("\n| {} | {:.1f} |", digits, microseconds_of([&](int steps) {
                 for (; steps > 0; --steps) multiply_with_gmp(square, {&z}, {&z}, nullptr);
               }));
    std::optional<LongState> right;
    for (const auto& stepper : steppers) {
      LongState state = start;
      std::vector<PartsExp> values;
      stepper->run(program, state, 20, values);
      if (!right) right = state;
      const bool is_right = state == right;
      all_right &= is_right;
      const double time =
          microseconds_of([&](int steps) { stepper->run(program, state, steps, values); });
      fmt::print(" {:.1f}{} |", time, is_right ? "" : ", wrong");
    }
  }
  fmt::print("\n");
  return all_right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
