#pragma once

#include <functional>
#include <future>
#include <mutex>

#include "device/choice.h"
#include "engine/engine.h"

namespace mscope {

/// Ranks the devices, which may take a probe of seconds. Throws Cancelled after a stop.
using DeviceChooser = std::function<std::vector<Choice>(const std::stop_token&)>;

/// Ranks the devices and opens the best GPU, in the background and only when asked to. Any thread
/// may call start() and choices().
class DeviceStarter {
 public:
  explicit DeviceStarter(DeviceChooser choose) : choose_(std::move(choose)) {}
  ~DeviceStarter() { cancel(); }

  /// Returns at once. Only the first call does anything.
  void start();
  /// Ends a probe that is running, after which choices() may throw Cancelled.
  void cancel() { closing_.request_stop(); }

  /// Starts, and waits for the ranking. Throws Cancelled, and whatever the chooser throws.
  const std::vector<Choice>& choices(const std::stop_token& stop);

  /// As make_engine(), but the first one for the best GPU is that which start() began to open.
  std::unique_ptr<Engine> take_engine(const DeviceFacts& device);
  /// Keeps the best GPU's engine open for the next take_engine().
  void put_back(std::unique_ptr<Engine> engine);

 private:
  DeviceChooser choose_;
  std::once_flag started_;
  std::stop_source closing_;
  std::shared_future<std::vector<Choice>> choices_;
  std::future<std::unique_ptr<Engine>> engine_;
};

}  // namespace mscope
