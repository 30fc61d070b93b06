#pragma once

#include <functional>
#include <future>
#include <mutex>

#include "fractal/orbit/long_stepper.h"

namespace mscope {

/// A device that long orbits may use. It is opened on a thread of its own when one first asks, so
/// that the orbit goes on meanwhile. Any number of threads may share it.
class OrbitDevice {
 public:
  /// May be slow, may throw, and may return null if there turns out to be no device.
  using Open = std::function<std::unique_ptr<LongStepper>()>;

  /// Replaces the device, unless it has this `id` already. With an empty `open`, there is none.
  void offer(std::string id, Open open);

  /// Starts opening the device. Null until that is done, and after reject().
  std::shared_ptr<LongStepper> stepper();
  /// The stepper has failed. Its device stays unused until another has been offered.
  void reject(const LongStepper& failed, const std::string& reason);
  /// Why the device is not used, or nothing.
  std::string problem() const;

  /// Whether orbits use it however short they are and however slow it is. Tests set this.
  bool eager = false;

 private:
  mutable std::mutex mutex_;
  std::string id_, problem_;
  Open open_;  // Empty once it has been called.
  std::shared_ptr<LongStepper> stepper_;
  std::string opening_id_;
  std::future<std::unique_ptr<LongStepper>> opening_;
};

}  // namespace mscope
