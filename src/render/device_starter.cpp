#include "render/device_starter.h"

namespace mscope {

void DeviceStarter::start() {
  std::call_once(started_, [this] {
    choices_ = std::async(std::launch::async, choose_, closing_.get_token());
    engine_ = std::async(std::launch::async, [ranked = choices_] {
      const DeviceFacts& best = ranked.get().front().device;
      return best.type == DeviceType::gpu ? make_engine(best) : nullptr;
    });
  });
}

const std::vector<Choice>& DeviceStarter::choices(const std::stop_token& stop) {
  start();
  while (choices_.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready)
    throw_if_stopped(stop);
  return choices_.get();
}

std::unique_ptr<Engine> DeviceStarter::take_engine(const DeviceFacts& device) {
  const bool is_started =
      device.type == DeviceType::gpu && device.id == choices({}).front().device.id;
  return is_started && engine_.valid() ? engine_.get() : make_engine(device);
}

void DeviceStarter::put_back(std::unique_ptr<Engine> engine) {
  std::promise<std::unique_ptr<Engine>> ready;
  ready.set_value(std::move(engine));
  engine_ = ready.get_future();
}

}  // namespace mscope
