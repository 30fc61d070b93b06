#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace mscope {

enum class DeviceType { cpu, gpu, other };

/// How an engine's pixels reach a GL texture.
enum class Route { gl_sharing, external_memory, copy };
inline constexpr std::array all_routes{Route::gl_sharing, Route::external_memory, Route::copy};

enum class Precision { automatic, f32, f64 };

/// The names of the command line and of JSON: "gpu", "gl-sharing", "auto", "f32".
const char* name_of(DeviceType type);
const char* name_of(Route route);
const char* name_of(Precision precision);

/// Plain facts about the native engine or one OpenCL device.
struct DeviceFacts {
  std::string id;  ///< "cpu", or "cl:P.D".
  std::string name;
  DeviceType type = DeviceType::cpu;
  /// In the order of this process's loader, which may leave drivers out; -1 for the native engine.
  int platform_index = -1;
  int device_index = -1;
  bool fp64 = true;
  /// Why a device that claims doubles draws in floats. `fp64` is then false.
  std::string fp64_problem;
  /// Measured fused multiply-adds a second; 0 when not measured.
  double f32_rate = 0;
  double f64_rate = 0;
  /// The driver ends long loops early, with no error, so launches must stay short.
  bool truncates_loops = false;

  std::string vendor;
  std::string driver;  ///< The platform's name.
  std::string driver_version;
  std::string clock_problem;  ///< How event times disagreed with the wall clock, when they did.
  /// In hexadecimal, and empty when the driver does not tell.
  std::string uuid;
  std::string luid;
  std::string pci_address;  ///< "0000:01:00.0".

  bool is_native() const { return platform_index < 0; }
  bool is_pocl() const { return driver == "Portable Computing Language"; }
};

/// The name that people see everywhere. Those that run on the processor say how, since they share
/// its name.
std::string title_of(const DeviceFacts& device);

/// Whether the two run on one processor or card: the native engine and PoCL, or a GPU that two
/// platforms list. Names play no part, since twins share theirs.
bool same_hardware(const DeviceFacts& a, const DeviceFacts& b);

/// Plain facts about a GL context.
struct DisplayFacts {
  std::string vendor;
  std::string renderer;
  std::string version;
  std::string binding;  ///< "GLX", "EGL", "WGL" or "CGL".
  std::string uuid;
  std::string luid;
};

/// Hexadecimal digits for a UUID or LUID; empty when all of its bytes are zero.
std::string identity_text(std::span<const uint8_t> bytes);

}  // namespace mscope
