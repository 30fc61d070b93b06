#include "engine/opencl/slicer.h"

#include <algorithm>

#include "engine/opencl/programs.h"

namespace mscope {

namespace {

/// A slow laptop's, for a device that has not been measured.
constexpr double assumed_fma_rate = 1e10;

/// The worst case, in targets. Most pixels need a small part of their budget.
constexpr double most_optimism = 6;

constexpr int budget_before_packing = 512;

double instructions_per_step(const DeviceFacts& device, Arithmetic arithmetic) {
  if (!arithmetic.needs_reference()) return 5;
  // A CPU's peak is for vectors, and perturbation runs there one pixel at a time.
  return device.type == DeviceType::cpu ? 200 : 24;
}

}  // namespace

Slicer::Slicer(const DeviceFacts& device, Arithmetic arithmetic, bool packs)
    : direct_(!arithmetic.needs_reference()),
      packs_(packs),
      // Nobody's desktop waits for a launch on a CPU, and launches cost more there.
      target_ms_(device.type == DeviceType::cpu ? 20 : 8),
      worst_case_ms_(target_ms_ * most_optimism),
      least_budget_(direct_ ? 2048 : 1024),
      // Where loops are cut at 65,535 trips, the lanes of a vector may each take their own.
      most_budget_(device.truncates_loops ? (direct_ ? 65536 : 2048) : 1 << 20) {
  const double rate = arithmetic.doubles ? device.f64_rate : device.f32_rate;
  steps_per_ms_ =
      (rate > 0 ? rate : assumed_fma_rate) / 1000 / instructions_per_step(device, arithmetic);
}

Slicer::Slice Slicer::first_launch(Size remaining, int64_t limit, size_t most_samples) const {
  const double steps = steps_per_ms_ * worst_case_ms_;
  // A lone pixel runs at the speed of one lane, however wide the device is.
  const double most = std::min(most_budget_, direct_ ? 1 << 18 : 1 << 15);
  double budget =
      std::clamp<double>(steps / static_cast<double>(remaining.area()), least_budget_, most);
  if (packs_ && limit > least_budget_) budget = budget_before_packing;
  if (direct_) budget = std::min(budget, static_cast<double>(limit));
  const int rounded = divide_up(static_cast<int>(budget), block_steps) * block_steps;

  double samples = steps / (budget - 1e-3);
  if (!direct_ || rounded < limit) samples = std::min(samples, static_cast<double>(most_samples));
  const int rows =
      static_cast<int>(std::clamp<double>(samples / remaining.width, 1, remaining.height));
  // Whole work-groups, where there are several.
  return {rows < remaining.height && rows > 16 ? rows / 16 * 16 : rows, rounded};
}

void Slicer::note_first_launch(double milliseconds) {
  const double change = std::clamp(target_ms_ / milliseconds, 0.5, 2.0);
  worst_case_ms_ = std::clamp(worst_case_ms_ * change, target_ms_ / 4, target_ms_ * most_optimism);
}

int Slicer::next_budget(int budget, double milliseconds) const {
  const double wanted = budget * std::clamp(target_ms_ / milliseconds, 0.5, 4.0);
  return static_cast<int>(std::clamp<double>(wanted, 8 * block_steps, most_budget_)) / block_steps *
         block_steps;
}

}  // namespace mscope
