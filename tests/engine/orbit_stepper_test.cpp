// A device's steps of a long orbit, against GMP's and the processor's.
#include "engine/orbit_stepper.h"

#include "fractal/orbit/long_stepper.h"
#include "tests/engine/support.h"
#include "tests/fractal/long_numbers.h"

namespace mscope {
namespace {

/// The kernels are the same for every type of device, so one entry of each driver will do. A real
/// GPU also gets its usual work-groups.
std::vector<std::unique_ptr<LongStepper>> device_steppers(size_t most_group_size) {
  std::vector<std::unique_ptr<LongStepper>> steppers;
  std::string last_id;
  for (const DeviceFacts& device : opencl_devices()) {
    if (std::exchange(last_id, device.id) == device.id) continue;
    steppers.push_back(make_orbit_stepper(device, most_group_size));
    if (device.type == DeviceType::gpu) steppers.push_back(make_orbit_stepper(device));
  }
  return steppers;
}

void expect_gmps_square(LongStepper& stepper, const HardSquare& square) {
  LongComplex right = square.z;
  multiply_with_gmp(right, {&square.z}, {&square.z}, &square.c);
  LongState state{{square.z, square.c}};
  std::vector<PartsExp> values;
  stepper.run(StageProgram({}), state, 1, values);
  EXPECT_TRUE(state.registers.front() == right)
      << square.name << ", in " << state.words() << " words on " << stepper.name();
  EXPECT_EQ(values.at(0).re, approximate(right[0])) << square.name;
  EXPECT_EQ(values.at(0).im, approximate(right[1])) << square.name;
}

void expect_the_processors_steps(LongStepper& stepper, size_t words, int steps) {
  const StageProgram program(
      {.z_re = Decimal::parse("-0.3"),
       .z_im = Decimal::parse("0.7"),
       .c_re = Decimal::parse("-0.41"),
       .c_im = Decimal::parse("-0.37"),
       .formula = Formula::parse(std::string(every_operation) + ", absy negx add, add")});
  LongState right;
  for (const auto& [re, im] : program.given)
    right.registers.push_back({long_fixed(re, words), long_fixed(im, words)});
  LongState found = right;
  std::vector<PartsExp> right_values, found_values;
  make_processor_stepper(1)->run(program, right, steps, right_values);
  stepper.run(program, found, 1, found_values);
  stepper.run(program, found, steps - 1, found_values);
  EXPECT_TRUE(found == right) << words << " words on " << stepper.name();
  ASSERT_EQ(found_values.size(), right_values.size());
  for (size_t i = 0; i < right_values.size(); ++i) {
    EXPECT_EQ(found_values[i].re, right_values[i].re) << i;
    EXPECT_EQ(found_values[i].im, right_values[i].im) << i;
  }
}

// With groups this small, every length has the same shapes, so drivers compile each kernel once.
TEST(OrbitStepper, IsExactWithTheWorstSumsAndCarries) {
  if (opencl_devices().empty()) GTEST_SKIP() << "no OpenCL device";
  for (const auto& stepper : device_steppers(8)) {
    for (const size_t words : {256, 264}) {
      for (const HardSquare& square : hard_squares(words)) expect_gmps_square(*stepper, square);
    }
    expect_the_processors_steps(*stepper, 520, 20);
    // These are the longest numbers that a view can have, and their sums are the largest.
    const LongComplex longest = filled_long(262'144, INT32_MIN, INT32_MIN);
    if (stepper->name().find("llvmpipe") == std::string::npos)
      expect_gmps_square(*stepper, {"the longest", longest, random_long(262'144, 1)});
  }
}

TEST(Kernels, OfALongOrbitMakeTheProcessorsSteps) {
  if (opencl_devices().empty()) GTEST_SKIP() << "no OpenCL device";
  for (const auto& stepper : device_steppers(32)) {
    expect_the_processors_steps(*stepper, 72, 5);
    expect_gmps_square(*stepper, hard_squares(72).back());
  }
}

}  // namespace
}  // namespace mscope
