// Finds the GPUs that no OpenCL driver serves, and says how to get one on this distribution.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/text.h"
#include "embedded/gpu_packages.h"
#include "probe/host/host.h"
#include "probe/report/report.h"

namespace mscope {

namespace {

struct Remedy {
  std::string advice;
  std::string command;
};

/// A column of packages/gpu.txt.
struct Distribution {
  std::string_view id;
  std::string_view install;
};
constexpr std::array<Distribution, 4> distributions{{{"debian", "apt install"},
                                                     {"ubuntu", "apt install"},
                                                     {"fedora", "dnf install"},
                                                     {"arch", "pacman -S"}}};

/// The command that installs the GPU's driver. Empty on a distribution that the list lacks.
std::string install_command(const SystemGpu& gpu) {
  const std::string ids = os_release("ID") + " " + os_release("ID_LIKE");
  for (const std::string_view id : split(ids, " ")) {
    const auto found = std::ranges::find(distributions, id, &Distribution::id);
    if (found == distributions.end()) continue;
    for (const Line& line : lines_of(embedded::gpu_packages())) {
      const std::vector<std::string_view> cells = split(line.text, " ");
      if (cells.front() != gpu.kernel_driver) continue;
      std::string package(cells.at(found - distributions.begin() + 1));
      if (const size_t at = package.find("MAJOR"); at != std::string::npos)
        package =
            package.substr(0, at) + gpu.driver_version.substr(0, gpu.driver_version.find('.'));
      return fmt::format("sudo {} {}", found->install, package);
    }
  }
  return "";
}

bool has_driver(std::string_view name) {
  return std::ranges::any_of(installed_drivers(), [&](const Driver& driver) {
    return contains_ignoring_case(driver.name, name);
  });
}

/// As {22, 3}. Absent unless Mesa draws the display.
std::optional<std::pair<int, int>> mesa_version(const std::optional<DisplayFacts>& display) {
  const size_t at = display ? display->version.find("Mesa ") : std::string::npos;
  if (at == std::string::npos) return std::nullopt;
  char* dot = nullptr;
  const auto first = static_cast<int>(std::strtol(&display->version[at + 5], &dot, 10));
  return std::pair(first, *dot == '.' ? static_cast<int>(std::strtol(dot + 1, nullptr, 10)) : 0);
}

Remedy remedy_for_nvidia(const SystemGpu& gpu) {
  if (gpu.kernel_driver != "nvidia")
    return {"Install NVIDIA's own driver with its OpenCL part, in a version that has this card."};
  if (has_driver("nvidia")) {
    return {
        "Check that nvidia-smi works, and restart after an update of the driver. A container or "
        "CUDA_VISIBLE_DEVICES may also hide the card."};
  }
  return {"Install the OpenCL part of NVIDIA's driver.", install_command(gpu)};
}

Remedy remedy_for_mesa(const SystemGpu& gpu, const std::optional<DisplayFacts>& display) {
  // rusticl came in Mesa 22.3, and took on AMD's GPUs in 23.1. Before it there was only Clover.
  const std::pair needed = gpu.maker == Maker::amd ? std::pair(23, 1) : std::pair(22, 3);
  if (mesa_version(display).value_or(needed) < needed ||
      (has_driver("mesa") && !has_driver("rusticl"))) {
    const std::string need = fmt::format(
        "It needs rusticl, the OpenCL driver of Mesa {}.{} or later", needed.first, needed.second);
    if (os_release("VERSION_CODENAME") != "bookworm")
      return {need + ", which a newer release of the system has."};
    return {need + ". Add bookworm-backports to apt's sources, and install it from there.",
            "sudo apt install -t bookworm-backports mesa-opencl-icd"};
  }
  if (!has_driver("rusticl"))
    return {"Install rusticl, which is Mesa's OpenCL driver.", install_command(gpu)};
  const char* name = gpu.maker == Maker::amd ? "radeonsi" : "iris";
  if (const char* enabled = std::getenv("RUSTICL_ENABLE");
      enabled != nullptr && !contains_ignoring_case(enabled, name)) {
    return {fmt::format("Add {} to RUSTICL_ENABLE, or leave that variable unset.", name)};
  }
  if (!gpu.forbidden_node.empty()) {
    return {fmt::format("You may not open {}. Join the group render, and log in again.",
                        gpu.forbidden_node),
            "sudo usermod -aG render $USER"};
  }
  return {
      "Mesa's OpenCL driver is installed and does not take this GPU, which may be too old for "
      "it or too new."};
}

Remedy remedy_for(const SystemGpu& gpu, const std::optional<DisplayFacts>& display) {
  if (gpu.maker == Maker::nvidia) return remedy_for_nvidia(gpu);
  if (gpu.kernel_driver.empty())
    return {"The kernel has no driver for it. A newer kernel or its firmware may be needed."};
  return remedy_for_mesa(gpu, display);
}

}  // namespace

void add_missing_gpus(MachineReport& report) {
  std::set<std::string> addresses;
  // Old drivers give no PCI address, so each of their GPUs is taken for one card of the same maker.
  std::map<Maker, int> unplaced;
  for (const DeviceEntry& entry : report.devices) {
    const DeviceFacts& device = entry.facts;
    // Clover lists AMD's recent chips too, and has no library to compile for them.
    if (device.type != DeviceType::gpu || (!entry.usable && device.driver == "Clover")) continue;
    addresses.insert(device.pci_address);
    if (device.pci_address.empty() && entry.same_as.empty()) ++unplaced[maker_of(device)];
  }
  for (const SystemGpu& gpu : system_gpus()) {
    // vfio-pci keeps a card for a virtual machine.
    if (gpu.kernel_driver == "vfio-pci") continue;
    if (addresses.contains(gpu.pci_address) || unplaced[gpu.maker]-- > 0) continue;
    const auto [advice, command] = remedy_for(gpu, report.display);
    report.problems.push_back(
        {.driver = gpu.kernel_driver.empty() ? "no kernel driver" : gpu.kernel_driver,
         .message = fmt::format("the system has {} at {}, and no OpenCL driver serves it",
                                name_of(gpu), gpu.pci_address),
         .advice = advice,
         .command = command,
         .idle_gpu = name_of(gpu)});
  }
}

}  // namespace mscope
