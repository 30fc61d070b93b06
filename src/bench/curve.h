#pragma once

#include "bench/benchmark.h"

namespace mscope {

class FrameTimer;
struct Workload;

/// The view's zoom as a power of ten, which is how a curve of depths counts.
double decades_of(const View& view);
/// Whether the way down to the view is long enough to plot.
bool has_depth_curve(const View& view);

/// Times a few frames at each step of the plan's sweep, and adds them to the curve of a row that
/// has been measured. Throws DeviceError.
void measure_curve(const BenchPlan& plan, const Workload& workload, FrameTimer& timer,
                   BenchRow& row, const std::stop_token& stop);

}  // namespace mscope
