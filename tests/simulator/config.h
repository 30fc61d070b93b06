#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

// What a machine's data file can say about one driver. The names are the file's keys.

namespace simulator {

struct DeviceConfig {
  std::string name;
  std::string board_name;  ///< The answer to CL_DEVICE_BOARD_NAME_AMD.
  std::string vendor;
  std::string type = "gpu";
  std::string extensions;
  std::string uuid;  ///< 32 hexadecimal digits.
  unsigned pci_bus = 0;
  /// For rusticl: the device is listed only if RUSTICL_ENABLE names this driver.
  std::string mesa_driver;
  bool fp64 = true;
  bool describes_doubles = false;  ///< It has a CL_DEVICE_DOUBLE_FP_CONFIG even without `fp64`.
  bool fma = true;  ///< Whether it claims CL_FP_FMA for floats, which rusticl never does.
  bool images = true;
  bool atomics = true;
  unsigned address_bits = 64;
  uint64_t memory_mb = 2048;
  uint64_t allocation_mb = 512;
  /// How much of `memory_mb` other programs have left; 0 for all. Asking for more breaks no rule,
  /// but fails.
  uint64_t available_mb = 0;
  bool allocates_lazily = false;  ///< A buffer takes its memory when a command first uses it.
  bool unified_memory = false;    ///< A CPU says so in any case.
  uint64_t image_side = 16384;
  std::vector<size_t> work_items{256, 256, 64};  ///< The first is the largest work-group too.
  /// The handle types of external memory that the device imports, and the types whose images it
  /// assumes to have a linear layout.
  std::vector<uint32_t> imported_handles;
  std::vector<uint32_t> linear_handles;

  bool draws_display = false;
  bool scrambles = false;     ///< A shared picture arrives small and tiled.
  double clock_scale = 1;     ///< Scales event times. Below 0, events end before they begin.
  double slowdown = 1;        ///< Kernels take this many times as long as PoCL does.
  double ns_per_item = 0;     ///< Kernels take at least this long for each work-item...
  std::string paced_kernels;  ///< ...if their names contain this.
  std::string build_log;
};

struct PlatformConfig {
  std::string name;
  std::string vendor;
  std::string version = "OpenCL 3.0";
  std::string driver_version = "1.0";
  bool shares = false;
  bool shares_with_egl = true;
  bool external_memory = false;
  /// What clGetGLContextInfoKHR answers about a display that none of the platform's devices draws:
  /// "size-0", "null" or "first-device".
  std::string no_match = "size-0";
  /// Whether sharing with the wrong device fails in clCreateCommandQueue. Otherwise it fails in
  /// clCreateContext, with -1000.
  bool wrong_device_fails_at_queue = false;
  bool crashes_on_foreign_display = true;
  int empty_code = -1;  ///< What clGetDeviceIDs returns when there are no devices.
  std::vector<DeviceConfig> devices;
};

struct Fault {
  std::string call;  ///< An OpenCL function, or "exit" for the library's unloading.
  /// "error", "crash", "hang", "lose" for a lasting error, "toil" or "wait" for a call that
  /// succeeds late, "drop" for a launch that succeeds and does nothing, or "miscompute" for a
  /// clBuildProgram that succeeds and gives wrong kernels.
  std::string effect = "error";
  /// For "miscompute": a text of the source, and what the compiler reads in its place each time.
  std::array<std::string, 2> replace;
  int seconds = 0;  ///< The processor time that "toil" uses, or how long "wait" sleeps.
  int code = -5;
  std::string device;  ///< Only for a device whose name contains this.
  /// Only for a call on a program, or on a kernel of one, whose build options and source hold all
  /// of these texts between them.
  std::vector<std::string> program;
  bool when_shared = false;  ///< Only in a context that shares with GL.
  bool with_gl = false;      ///< Only while a GL context is current.
  std::string beside;        ///< Only when this other driver is in the loader's folder.
  std::string trigger;       ///< Only if this file exists. The fault removes it.
  int after = 0;             ///< The first this many matching calls succeed.
  int times = -1;            ///< How many calls the fault then affects; -1 for all.
};

struct DriverConfig {
  std::vector<PlatformConfig> platforms;
  std::vector<Fault> faults;
  std::string binary_cache;  ///< A folder for PoCL's builds, which many tests share.
};

/// The path of this copy of the library. Its configuration is in PATH.json, and it logs to
/// PATH.log.
const std::string& library_path();

const DriverConfig& config();

}  // namespace simulator
