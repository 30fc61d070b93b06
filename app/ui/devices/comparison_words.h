#pragma once

#include "app/ui/devices/comparison.h"

// What Compare says. `times` always has the fastest first. The sentences are about the best GPU and
// the best way to use the processor, or else about the two fastest devices.

namespace mscope {

/// Such as "Your GPU is 41 times as fast as your processor here."
std::string plain_verdict(std::span<const DeviceTime> times);

/// A sentence on the part of the frame that made the difference and its cause, and perhaps one on
/// what holds the winner back.
std::string explain(std::span<const DeviceTime> times, Size size, Sweep sweep);

/// Where along their curves the winner changes, if the curves were measured.
std::string crossover_text(std::span<const DeviceTime> times, Size size, Sweep sweep);

/// A place on a curve: "160×90", or a zoom such as "1e12".
std::string curve_place_text(double at, Size size, Sweep sweep);

/// "1.5", "41" or "1,200".
std::string ratio_text(double ratio);

}  // namespace mscope
