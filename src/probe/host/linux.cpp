#if defined(__linux__)

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <mutex>

#include "base/files.h"
#include "base/hash.h"
#include "base/system.h"
#include "base/text.h"
#include "probe/host/host.h"

namespace mscope {

namespace fs = std::filesystem;

namespace {

struct Loader {
  std::vector<Driver> drivers;
  fs::path folder;  ///< One that holds exactly those drivers, if there is one.
  /// OCL_ICD_VENDORS names this descriptor. Changing the variable once threads run is unsafe, but
  /// changing what a descriptor means is not.
  int slot = -1;
  std::mutex mutex;
  std::optional<DriverOrder> in_force;
} loader;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<fs::path> paths_in(const char* variable_name) {
  const std::string list = variable(variable_name);
  const std::vector<std::string_view> parts = split(list, ":");
  return {parts.begin(), parts.end()};
}

std::string first_line(const fs::path& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return line;
}

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    entries.push_back(at->path());
  }
  std::ranges::sort(entries);
  return entries;
}

Driver driver_of_library(const fs::path& library) {
  return {library.filename().string() + ".icd", library};
}

/// A bare name is taken for any version of the library that it starts, as libpocl.so.2 is.
bool is_registered(const fs::path& library) {
  return std::ranges::any_of(loader.drivers, [&](const Driver& driver) {
    std::error_code error;
    return library.has_parent_path()
               ? fs::equivalent(library, driver.library, error)
               : fs::path(driver.library).filename().string().starts_with(library.string());
  });
}

/// Follows the rules of ocl-icd and of the Khronos loader.
void find_drivers() {
  fs::path usual = variable("OPENCL_VENDOR_PATH");
  if (usual.empty()) usual = "/etc/OpenCL/vendors";
  fs::path source = variable("OCL_ICD_VENDORS");
  if (source.empty()) source = usual;

  std::error_code error;
  if (fs::is_directory(source, error)) {
    loader.folder = fs::absolute(source);
    for (const fs::path& file : sorted_entries(source)) {
      if (file.extension() == ".icd") loader.drivers.push_back({file.filename(), first_line(file)});
    }
  } else if (source.extension() == ".icd") {
    const fs::path file = fs::exists(usual / source, error) ? usual / source : source;
    loader.drivers.push_back({file.filename(), first_line(file)});
  } else if (source != usual) {
    loader.drivers.push_back(driver_of_library(source));
  }
  for (const fs::path& library : paths_in("OCL_ICD_FILENAMES")) {
    if (is_registered(library)) continue;
    loader.drivers.push_back(driver_of_library(library));
    loader.folder.clear();
  }
}

fs::path folder_for(const std::vector<std::string>& names) {
  if (names.size() == loader.drivers.size() && !loader.folder.empty()) return loader.folder;
  std::vector<Driver> drivers;
  std::string contents;
  for (const Driver& driver : loader.drivers) {
    if (std::ranges::count(names, driver.name) == 0) continue;
    drivers.push_back(driver);
    contents += fmt::format("{}\n{}\n", driver.name, driver.library);
  }
  fs::path folder = cache_folder() / "drivers" / stable_hash(contents);
  fs::create_directories(folder);
  for (const Driver& driver : drivers) {
    if (fs::exists(folder / driver.name)) continue;
    // Under its temporary name, a loader in another process must not take it for a driver.
    const fs::path staged = folder / fmt::format("{}.{}", driver.name, gettid());
    write_file_atomically(staged, driver.library + "\n");
    fs::rename(staged, folder / driver.name);
  }
  return folder;
}

std::string stamp(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return "";
  return fmt::format("{} {} {}.{}\n", file.string(), status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec);
}

std::string driver_settings() {
  static constexpr std::string_view prefixes[] = {
      "CUDA_VISIBLE", "DRI_",     "GALLIUM_", "GPU_", "HIP_",    "HSA_",     "LD_",
      "LIBGL_",       "MESA_",    "NEO",      "OCL",  "OPENCL_", "Override", "POCL_",
      "ROCR_",        "RUSTICL_", "VK_",      "ZE_",  "__EGL",   "__GL",     "__NV"};
  std::vector<std::string_view> settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    if (setting.starts_with("OCL_ICD_VENDORS=")) continue;
    if (std::ranges::any_of(prefixes, [&](auto prefix) { return setting.starts_with(prefix); })) {
      settings.push_back(setting);
    }
  }
  std::ranges::sort(settings);
  return fmt::format("{}\n", fmt::join(settings, "\n"));
}

}  // namespace

void take_over_loader() {
  installed_drivers();
  loader.slot = open("/dev/null", O_RDONLY | O_CLOEXEC);
  setenv("OCL_ICD_VENDORS", fmt::format("/proc/self/fd/{}/", loader.slot).c_str(), 1);
  unsetenv("OCL_ICD_FILENAMES");
  // rusticl lists only the drivers that this names. It replaces Mesa's own list, which is the last
  // three. The compute test decides whether a GPU is then trusted.
  setenv("RUSTICL_ENABLE", "iris,radeonsi,asahi,freedreno,panfrost", 0);
  // iris would otherwise print, at every start, that Intel's own driver is more complete.
  setenv("INTEL_DEBUG", "cl-quiet", 0);
}

const std::vector<Driver>& installed_drivers() {
  static std::once_flag found;
  std::call_once(found, find_drivers);
  return loader.drivers;
}

std::map<std::string, std::string> environment_for(const std::vector<std::string>& drivers) {
  // Older Khronos loaders need the last slash.
  return {{"OCL_ICD_VENDORS", folder_for(drivers) / ""}};
}

DriverOrder load_only(const DriverOrder& order) {
  const std::scoped_lock lock(loader.mutex);
  if (!loader.in_force) {
    const int folder = open(folder_for(order.drivers).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    dup3(folder, loader.slot, O_CLOEXEC);
    close(folder);
    loader.in_force = order;
  }
  return *loader.in_force;
}

std::string drivers_fingerprint() {
  // Cluster nodes share a home folder, and so a cache.
  utsname system{};
  uname(&system);
  std::string text = fmt::format("{} {}\n", system.nodename, system.release);
  // Installing or updating any library rewrites the linker's cache.
  text += stamp(executable_path()) + stamp("/etc/ld.so.cache") + driver_settings();
  const std::vector<fs::path> search_path = paths_in("LD_LIBRARY_PATH");
  for (const Driver& driver : loader.drivers) {
    text += fmt::format("{} {}\n{}", driver.name, driver.library, stamp(driver.library));
    for (const fs::path& folder : search_path) text += stamp(folder / driver.library);
  }
  text += first_line("/sys/module/nvidia/version");
  for (const fs::path& node : sorted_entries("/dev")) {
    const std::string name = node.filename();
    if (name == "kfd" || (name.starts_with("nvidia") && std::isdigit(name.back()) != 0))
      text += name;
  }
  for (const fs::path& node : sorted_entries("/dev/dri")) {
    // Joining the render group changes what a driver finds.
    text += fmt::format("{} {} {}\n", node.string(), access(node.c_str(), R_OK | W_OK),
                        first_line("/sys/class/drm" / node.filename() / "device/device"));
  }
  return text;
}

std::vector<SystemGpu> system_gpus() {
  const std::map<std::string, Maker> makers{
      {"0x1002", Maker::amd}, {"0x8086", Maker::intel}, {"0x10de", Maker::nvidia}};
  std::vector<SystemGpu> gpus;
  for (const fs::path& device : sorted_entries("/sys/bus/pci/devices")) {
    if (!first_line(device / "class").starts_with("0x03")) continue;
    const std::string vendor = first_line(device / "vendor");
    const std::string model = first_line(device / "device");
    if (!makers.contains(vendor) || !model.starts_with("0x")) continue;
    std::error_code unbound;
    SystemGpu gpu{.pci_address = device.filename(),
                  .maker = makers.at(vendor),
                  .vendor_id = vendor.substr(2),
                  .device_id = model.substr(2),
                  .kernel_driver = fs::read_symlink(device / "driver", unbound).filename()};
    gpu.driver_version = first_line("/sys/module/" + gpu.kernel_driver + "/version");
    for (const fs::path& entry : sorted_entries(device / "drm")) {
      const fs::path node = "/dev/dri" / entry.filename();
      if (entry.filename().string().starts_with("render") && access(node.c_str(), R_OK | W_OK) != 0)
        gpu.forbidden_node = node;
    }
    gpus.push_back(gpu);
  }
  return gpus;
}

std::string name_of(const SystemGpu& gpu) {
  const char* maker = gpu.maker == Maker::amd     ? "AMD"
                      : gpu.maker == Maker::intel ? "Intel"
                                                  : "NVIDIA";
  std::string model = "GPU";
  for (const char* path : {"/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids"}) {
    std::ifstream list(path);
    bool in_vendor = false;
    for (std::string line; std::getline(list, line);) {
      if (line.size() < 8 || line[0] == '#') continue;
      if (line[0] != '\t') in_vendor = line.starts_with(gpu.vendor_id);
      if (in_vendor && line[0] == '\t' && line.substr(1, 4) == gpu.device_id)
        model = line.substr(7);
    }
  }
  return fmt::format("{} {} ({}:{})", maker, model, gpu.vendor_id, gpu.device_id);
}

std::string os_release(const std::string& key) {
  std::ifstream file("/etc/os-release");
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key + "=")) continue;
    std::erase_if(line, [](char letter) { return letter == '"' || letter == '\''; });
    return line.substr(key.size() + 1);
  }
  return "";
}

void crash_quietly() {
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
}

}  // namespace mscope

#endif
