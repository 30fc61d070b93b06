#include "engine/opencl/launch_sizer.h"

#include <algorithm>
#include <cmath>

#include "fractal/program/pixel_program.h"

namespace mscope {

namespace {

/// The multiply-adds a second assumed for an unmeasured device: about those of a slow laptop.
constexpr double assumed_fma_rate = 1e10;

/// A launch may take up to six times its target time, if every pixel uses its whole budget. Most
/// pixels need only a small part of it.
constexpr double max_launch_overrun = 6;

constexpr int budget_before_packing = 512;

/// Storing and fetching a perturbed pixel takes a GPU about as long as this many steps.
constexpr double pause_steps = 100;
/// The time that a launch takes however little it has to do.
constexpr double empty_launch_ms = 0.1;

double instructions_per_step(const DeviceFacts& device, Arithmetic arithmetic, bool traced) {
  // A CPU's rate is measured with vectors, but the kernels for perturbation and traces are scalar,
  // so each step counts for many more instructions there.
  if (device.type == DeviceType::cpu && (arithmetic.needs_reference() || traced)) return 200;
  return arithmetic.needs_reference() ? 24 : 5;
}

double typed_cost(const DeviceFacts& device, const typed::PixelProgram& program) {
  const double cost = program.moves.at(program.kind.perturbed ? 1 : 0).cost() + 4;
  return device.type == DeviceType::cpu ? 16 * cost : cost;
}

/// About how many steps of z^2 + c take as long as one of the variant's.
double relative_cost(const Variant& variant) {
  const Formula& formula = variant.formula;
  double cost = 0;
  for (const Phase& phase : formula.cycle()) {
    for (const Operation& operation : phase.operations) cost += operation.rounds() ? 1 : 0.25;
  }
  const double with_tangents = !variant.traced ? 1 : formula.is_quadratic() ? 2 : 4;
  return std::max(cost / formula.cycle_length(), 1.0) * with_tangents * (variant.paired ? 10 : 1) +
         (variant.observes ? 4 : 0);
}

}  // namespace

LaunchSizer::LaunchSizer(const DeviceFacts& device, Arithmetic arithmetic, const Variant& variant,
                         bool packs)
    : direct_(!arithmetic.needs_reference()),
      packs_(packs),
      idles_lanes_(device.type != DeviceType::cpu && !direct_ && !variant.typed),
      block_(block_steps(variant.formula)),
      // A CPU gets longer launches: they do not block the desktop's drawing, and each has more
      // overhead than on a GPU.
      target_ms_(device.type == DeviceType::cpu ? 20 : 8),
      worst_case_ms_(target_ms_ * max_launch_overrun),
      least_budget_(direct_ ? 2048 : 1024),
      // Some drivers end loops after 65,535 trips. Budgets keep the trips far below that, because
      // each lane of a vector may add trips of its own to the count. An unrolled block is one trip.
      most_budget_(!device.truncates_loops                                           ? 1 << 20
                   : direct_ && !variant.traced && !variant.paired && !variant.typed ? 65536
                                                                                     : 2048) {
  const double rate = arithmetic.doubles ? device.f64_rate : device.f32_rate;
  const double cost = variant.typed ? typed_cost(device, *variant.typed)
                                    : instructions_per_step(device, arithmetic, variant.traced) *
                                          relative_cost(variant);
  steps_per_ms_ = (rate > 0 ? rate : assumed_fma_rate) / 1000 / cost;
  // A long formula's steps are so slow that even one pixel must make fewer in a launch.
  if (variant.typed)
    least_budget_ = std::clamp(static_cast<int>(1e6 / cost), block_, least_budget_);
}

LaunchSizer::Slice LaunchSizer::first_launch(Size remaining, int64_t limit,
                                             size_t most_samples) const {
  const double steps = steps_per_ms_ * worst_case_ms_;
  // The budget is capped even for a tiny tile, because a pixel's steps run in sequence on one lane,
  // far below the whole device's rate.
  const double most = std::min(most_budget_, direct_ ? 1 << 18 : 1 << 15);
  double budget =
      std::clamp<double>(steps / static_cast<double>(remaining.area()), least_budget_, most);
  if (packs_ && limit > least_budget_)
    budget = direct_ ? std::min(budget_before_packing, least_budget_) : least_budget_;
  // A shorter budget is better than more slices, each of which waits for its slowest pixels.
  if (idles_lanes_) {
    budget = std::clamp<double>(steps / static_cast<double>(remaining.area()),
                                budget_before_packing, budget);
  }
  if (direct_) budget = std::min(budget, static_cast<double>(limit));
  const int rounded = divide_up(static_cast<int>(budget), block_) * block_;

  double samples = steps / (budget - 1e-3);
  if (!direct_ || rounded < limit) samples = std::min(samples, static_cast<double>(most_samples));
  const int rows =
      static_cast<int>(std::clamp<double>(samples / remaining.width, 1, remaining.height));
  // When the tile is split, round down to a multiple of 16 rows, so that work-groups are full.
  return {rows < remaining.height && rows > 16 ? rows / 16 * 16 : rows, rounded};
}

void LaunchSizer::note_first_launch(double milliseconds) {
  const double change = std::clamp(target_ms_ / milliseconds, 0.5, 2.0);
  worst_case_ms_ =
      std::clamp(worst_case_ms_ * change, target_ms_ / 4, target_ms_ * max_launch_overrun);
}

int LaunchSizer::next_budget(int budget, double milliseconds, double left) const {
  double wanted = budget * std::clamp(target_ms_ / milliseconds, 0.5, 4.0);
  if (idles_lanes_ && left < 1) {
    // A sample that finishes leaves its lane idle for half a budget, on average. The sum of that
    // waste and the cost of pausing is least at this budget.
    const double pause = pause_steps + budget * empty_launch_ms / milliseconds;
    wanted = std::min(wanted, std::sqrt(2 * pause * budget / -std::log(left)));
  }
  return static_cast<int>(std::clamp<double>(wanted, 8 * block_, most_budget_)) / block_ * block_;
}

}  // namespace mscope
