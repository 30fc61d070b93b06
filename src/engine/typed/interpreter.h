#pragma once

#include <span>
#include <stop_token>

#include "fractal/escape_data.h"
#include "fractal/job.h"

namespace mscope {

using kernel::Sample;

/// Computes the samples at their x and y, on this thread. One that is lost is left count_pending.
/// Throws Cancelled.
void interpret(const Job& job, std::span<Sample> samples, const std::stop_token& stop);

}  // namespace mscope
