#pragma once

#include <optional>
#include <string>

#include "probe/findings.h"

namespace mscope {

/// Draws conclusions for a process whose loader has `order`. A device that has had no compute test
/// counts as usable. `beside_gl` is null with no display.
MachineReport make_report(const Findings& findings, const DriverOrder& order,
                          const std::optional<DisplayFacts>& display,
                          const DisplayFindings* beside_gl);

/// Adds a problem for each GPU that the system has and OpenCL lacks.
void add_missing_gpus(MachineReport& report);

std::string summary_text(const MachineReport& report);
std::string diagnosis_text(const MachineReport& report, const Ranking& ranking);

}  // namespace mscope
