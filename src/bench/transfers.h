#pragma once

#include <stop_token>
#include <vector>

#include "bench/report.h"
#include "device/facts.h"

namespace mscope {

/// An OpenCL device's bandwidth to, from and within its memory, at a few sizes. Throws DeviceError.
std::vector<TransferRow> measure_transfers(const DeviceFacts& device, const std::stop_token& stop);

}  // namespace mscope
