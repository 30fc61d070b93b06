#include "device/facts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mscope {

const char* name_of(DeviceType type) {
  if (type == DeviceType::cpu) return "cpu";
  return type == DeviceType::gpu ? "gpu" : "other";
}

const char* name_of(Route route) {
  if (route == Route::gl_sharing) return "gl-sharing";
  return route == Route::external_memory ? "external-memory" : "copy";
}

const char* name_of(Precision precision) {
  if (precision == Precision::automatic) return "auto";
  return precision == Precision::f32 ? "f32" : "f64";
}

std::string title_of(const DeviceFacts& device) {
  if (device.is_native()) return "Processor";
  if (device.type != DeviceType::cpu) return device.name;
  const std::string driver = device.name.starts_with("llvmpipe") ? "llvmpipe"
                             : device.is_pocl()                  ? "PoCL"
                                                                 : device.driver;
  return "Processor via " + driver;
}

bool same_hardware(const DeviceFacts& a, const DeviceFacts& b) {
  if (a.id == b.id) return true;
  if (a.type == DeviceType::cpu || b.type == DeviceType::cpu) return a.type == b.type;
  if (!a.uuid.empty() && !b.uuid.empty()) {
    // Partitions of one card share an address, while two drivers may disagree on a card's UUID.
    if (a.uuid == b.uuid || a.driver == b.driver) return a.uuid == b.uuid;
  }
  return (!a.luid.empty() && a.luid == b.luid) ||
         (!a.pci_address.empty() && a.pci_address == b.pci_address);
}

std::string identity_text(std::span<const uint8_t> bytes) {
  if (std::ranges::all_of(bytes, [](uint8_t byte) { return byte == 0; })) return "";
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace mscope
