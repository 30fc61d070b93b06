#include "bench/curve.h"

#include <cmath>

#include "bench/frame_timer.h"

namespace mscope {

namespace {

constexpr size_t largest_curve_area = size_t{4096} * 2304;
constexpr int least_curve_height = 16;
constexpr int depth_steps = 6;

Size scaled_size(Size size, double factor) {
  return {std::max(1, static_cast<int>(std::lround(size.width * factor))),
          std::max(1, static_cast<int>(std::lround(size.height * factor)))};
}

CurvePoint timed_point(double at, const BenchPlan& plan, const Workload& workload,
                       FrameTimer& timer, const std::stop_token& stop) {
  BenchRow row;
  timer.measure(workload, plan.row_budget_ms / 10, row, stop);
  return {at, row.frame_ms, row.spread};
}

void sweep_sizes(const BenchPlan& plan, Workload workload, FrameTimer& timer, BenchRow& row,
                 const std::stop_token& stop) {
  // Smaller pictures then share the row's orbit.
  workload.request.least_bits = reference_bits(workload.request.view, plan.size);
  for (int doublings = -5; doublings <= 3; ++doublings) {
    const Size size = scaled_size(plan.size, std::ldexp(1.0, doublings));
    const double at = std::ldexp(plan.size.height, doublings);
    // The row's own size may differ by its rounding.
    if (std::abs(size.height - row.size.height) <= 1) {
      row.curve.push_back({at, row.frame_ms, row.spread});
      continue;
    }
    const double likely_ms = row.nanoseconds_per_pixel() * static_cast<double>(size.area()) / 1e6;
    if (size.height < least_curve_height ||
        (likely_ms > 0.6 * plan.row_budget_ms && !row.curve.empty()) ||
        size.area() > std::min(largest_curve_area, timer.engine().max_frame_area()))
      continue;
    workload.request.size = size;
    row.curve.push_back(timed_point(at, plan, workload, timer, stop));
  }
}

void sweep_depths(const BenchPlan& plan, Workload workload, FrameTimer& timer, BenchRow& row,
                  const std::stop_token& stop) {
  const auto scale_up = [&](Size size) {
    return static_cast<double>(plan.size.area()) / static_cast<double>(size.area());
  };
  const View deepest = workload.request.view;
  const double decades = decades_of(deepest);
  workload.precision = plan.precision;
  for (int step = 0; step < depth_steps; ++step) {
    // The steps crowd at the top, where floats and then doubles run out.
    const double at =
        std::max<double>(step, std::round(std::pow(decades + 1, 1.0 * step / depth_steps) - 1));
    if (at > decades - 0.5) break;
    const double doublings = (decades - at) * std::log2(10.0);
    const FloatExp factor(std::exp2(std::floor(doublings) - doublings),
                          -static_cast<int32_t>(doublings));
    workload.request.view =
        zoomed(deepest, plan.size, {plan.size.width / 2.0, plan.size.height / 2.0}, factor);
    Size& size = workload.request.size = row.size;
    double likely_ms = timer.estimate_ms(workload, stop);
    while (likely_ms > 0.3 * plan.row_budget_ms && size.height >= 64) {
      size = scaled_size(size, 0.5);
      likely_ms /= 4;
    }
    row.curve.push_back(timed_point(at, plan, workload, timer, stop));
    row.curve.back().frame_ms *= scale_up(size);
  }
  row.curve.push_back({decades, row.frame_ms * scale_up(row.size), row.spread});
}

}  // namespace

double decades_of(const View& view) { return (FloatExp(2) / view.radius.approximate()).log10(); }

bool has_depth_curve(const View& view) { return decades_of(view) >= 2; }

void measure_curve(const BenchPlan& plan, const Workload& workload, FrameTimer& timer,
                   BenchRow& row, const std::stop_token& stop) {
  if (plan.sweep == Sweep::size) sweep_sizes(plan, workload, timer, row, stop);
  if (plan.sweep == Sweep::depth && has_depth_curve(workload.request.view))
    sweep_depths(plan, workload, timer, row, stop);
}

}  // namespace mscope
