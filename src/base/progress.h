#pragma once

#include <chrono>
#include <functional>
#include <string_view>

namespace mscope {

/// A callback that receives a long job's stage, such as "reference orbit", and the share of that
/// stage that is done, from 0 to 1. It may be empty.
using Progress = std::function<void(std::string_view stage, double done)>;

/// Given as `done` when the stage's end is not known. Its text then tells how far it has come.
constexpr double unknown_share = -1;

using Clock = std::chrono::steady_clock;

inline double steady_milliseconds() {
  return std::chrono::duration<double, std::milli>(Clock::now().time_since_epoch()).count();
}

inline double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

}  // namespace mscope
