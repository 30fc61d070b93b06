#pragma once

#include <map>
#include <string>
#include <vector>

#include "device/match.h"
#include "probe/findings.h"

// What the probe needs from the operating system. Only on Linux can drivers be told apart and left
// out one by one; elsewhere the system's OpenCL counts as one driver.

namespace mscope {

struct Driver {
  std::string name;  ///< "nvidia.icd".
  std::string library;
};

/// Points this process's loader at a folder that load_only() chooses later, and turns on the GPUs
/// that Mesa would hide. Before any thread.
void take_over_loader();

/// As they were at the first call, which take_over_loader() makes. A child sees only its own.
const std::vector<Driver>& installed_drivers();

/// The variables that make a child's loader see only these drivers.
std::map<std::string, std::string> environment_for(const std::vector<std::string>& drivers);

/// Lets this process's loader see only the order's drivers. A loader reads its folder once, so the
/// first call decides, and every call returns what is in force.
DriverOrder load_only(const DriverOrder& order);

/// Text that changes when the program, a driver, a GPU or a driver's setting does.
std::string drivers_fingerprint();

struct SystemGpu {
  std::string pci_address;
  Maker maker = Maker::unknown;
  std::string vendor_id;  ///< "10de".
  std::string device_id;
  std::string kernel_driver;
  std::string driver_version;  ///< The kernel driver's, which only NVIDIA's has.
  std::string forbidden_node;  ///< Its file in /dev/dri, if this user may not open that.
};

/// AMD's, Intel's and NVIDIA's GPUs on the PCI bus.
std::vector<SystemGpu> system_gpus();

/// From the system's list of PCI names, when it has one.
std::string name_of(const SystemGpu& gpu);

/// A value of /etc/os-release, such as that of "ID". Empty where there is none.
std::string os_release(const std::string& key);

/// Keeps a crash from writing a core file or opening a dialog.
void crash_quietly();

}  // namespace mscope
