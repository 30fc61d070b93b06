#pragma once

#include <optional>
#include <string>
#include <vector>

#include "probe/findings.h"

// What to install or change, for each kind of problem. missing_gpus.cpp names the packages.

namespace mscope {

std::string advice_for_no_driver();
std::string advice_for_left_out(const std::string& driver, Outcome outcome);
std::string advice_for_unloadable_driver();
std::string advice_for_empty_driver();
std::vector<std::string> advice_for_device(const DeviceEntry& entry, const DeviceDetails& details,
                                           const std::optional<DisplayFacts>& display);

}  // namespace mscope
