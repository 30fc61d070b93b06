#if !defined(__linux__)

#include <fmt/format.h>

#include <filesystem>

#include "base/system.h"
#include "probe/host/host.h"

#if defined(_WIN32)
#include <windows.h>
#else
#include <sys/utsname.h>
#endif

namespace mscope {

namespace {

#if defined(_WIN32)

constexpr const char* opencl_library = "OpenCL.dll";

/// The name and driver version of each display adapter.
std::string system_drivers() {
  std::string text;
  for (int adapter = 0; adapter < 32; ++adapter) {
    const std::string key = fmt::format(
        R"(SYSTEM\CurrentControlSet\Control\Class\{{4d36e968-e325-11ce-bfc1-08002be10318}}\{:04})",
        adapter);
    for (const char* name : {"DriverDesc", "DriverVersion"}) {
      char value[256] = "";
      DWORD size = sizeof value;
      RegGetValueA(HKEY_LOCAL_MACHINE, key.c_str(), name, RRF_RT_REG_SZ, nullptr, value, &size);
      text += value;
    }
  }
  return text;
}

#else

constexpr const char* opencl_library = "/System/Library/Frameworks/OpenCL.framework/OpenCL";

/// On macOS the drivers come with the system.
std::string system_drivers() {
  utsname system{};
  uname(&system);
  return system.version;
}

#endif

}  // namespace

void take_over_loader() {}

const std::vector<Driver>& installed_drivers() {
  static const std::vector<Driver> drivers{{"OpenCL", opencl_library}};
  return drivers;
}

std::map<std::string, std::string> environment_for(const std::vector<std::string>& /*drivers*/) {
  return {};
}

DriverOrder load_only(const DriverOrder& order) { return order; }

std::string drivers_fingerprint() {
  const auto built = std::filesystem::last_write_time(executable_path()).time_since_epoch();
  return fmt::format("{} {}", static_cast<int64_t>(built.count()), system_drivers());
}

std::vector<SystemGpu> system_gpus() { return {}; }

std::string name_of(const SystemGpu& gpu) { return gpu.vendor_id + ":" + gpu.device_id; }

std::string os_release(const std::string& /*key*/) { return ""; }

void crash_quietly() {
#if defined(_WIN32)
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
#endif
}

}  // namespace mscope

#endif
