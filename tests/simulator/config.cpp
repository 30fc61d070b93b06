#include "tests/simulator/config.h"

#include <dlfcn.h>

#include <fstream>
#include <nlohmann/json.hpp>

namespace simulator {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DeviceConfig, name, board_name, imported_handles,
                                                linear_handles, vendor, type, extensions, uuid,
                                                pci_bus, mesa_driver, fp64, describes_doubles, fma,
                                                images, atomics, address_bits, memory_mb,
                                                allocation_mb, available_mb, allocates_lazily,
                                                unified_memory, image_side, work_items,
                                                draws_display, scrambles, clock_scale, slowdown,
                                                ns_per_item, paced_kernels, build_log)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PlatformConfig, name, vendor, version,
                                                driver_version, shares, shares_with_egl,
                                                external_memory, no_match,
                                                wrong_device_fails_at_queue,
                                                crashes_on_foreign_display, empty_code, devices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Fault, call, effect, replace, seconds, code, device,
                                                program, when_shared, with_gl, beside, trigger,
                                                after, times)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DriverConfig, platforms, faults, binary_cache)

// The path and the configuration are never freed, since they are needed while the process exits.

const std::string& library_path() {
  static const auto* const path = [] {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&library_path), &library);
    return new std::string(library.dli_fname);
  }();
  return *path;
}

const DriverConfig& config() {
  static const auto* const loaded = [] {
    std::ifstream file(library_path() + ".json");
    return new DriverConfig(nlohmann::json::parse(file).get<DriverConfig>());
  }();
  return *loaded;
}

}  // namespace simulator
