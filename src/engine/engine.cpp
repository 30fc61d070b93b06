#include "engine/engine.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/system.h"
#include "engine/cpu/cpu_engine.h"
#include "engine/cpu/iterate.h"
#include "engine/opencl/opencl.h"

namespace mscope {

void Engine::paint_into(const Shading& shading, uint32_t* pixels) {
  const int width = size().width;
  paint(shading, [&](int first_row, int rows, const uint32_t* band) {
    std::copy_n(band, Size{width, rows}.area(), pixels + Size{width, first_row}.area());
  });
}

EscapeData compute_all(Engine& engine, const Job& job, Size size, const std::stop_token& stop) {
  EscapeData data;
  engine.resize(size);
  engine.compute(job, {Rect::whole(size)}, Layer::picture, stop);
  engine.read(Rect::whole(size), 1, data);
  return data;
}

std::unique_ptr<Engine> make_engine(const DeviceFacts& device) {
  if (device.is_native()) return make_cpu_engine(device);
  // This also covers the release of whatever a failed start leaves, in which a driver may hang.
  return with_driver(device, [&] { return make_opencl_engine(ClSession(device)); });
}

DeviceFacts native_device() {
  DeviceFacts device{.id = "cpu", .name = processor_name() + " (native)", .type = DeviceType::cpu};
  device.driver =
      fmt::format("native, {} on {} threads", cpu::instruction_set(), processor_threads());
  device.driver_version = MANDELSCOPE_VERSION;
  return device;
}

}  // namespace mscope
