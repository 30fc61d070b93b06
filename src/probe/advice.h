#pragma once

#include <optional>
#include <string>
#include <vector>

#include "probe/findings.h"
#include "probe/host.h"

// What to install or change, for each kind of problem. Package names are Debian's and Ubuntu's.

namespace mscope {

std::string advice_for_no_driver();
std::string advice_for_left_out(const std::string& driver, Outcome outcome);
std::string advice_for_empty_driver(const std::string& library, bool gave_platform);
std::string advice_for_missing_gpu(const SystemGpu& gpu);
std::vector<std::string> advice_for_device(const DeviceEntry& entry, const DeviceDetails& details,
                                           const std::optional<DisplayFacts>& display);

}  // namespace mscope
