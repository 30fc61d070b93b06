#pragma once

#include <memory>

#include "device/facts.h"

namespace mscope {

class LongStepper;
class ReferenceCache;

/// Makes a long orbit's steps on an OpenCL device, in a context of its own. `most_group_size` lets
/// tests stand in for a small device. It and its calls throw DeviceError.
std::unique_ptr<LongStepper> make_orbit_stepper(const DeviceFacts& device,
                                                size_t most_group_size = 256);

/// Lets the cache's long orbits use the device, unless that is the processor. It loads no driver.
void offer_for_orbits(ReferenceCache& references, const DeviceFacts& device);

}  // namespace mscope
