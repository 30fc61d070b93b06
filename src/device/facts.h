#pragma once

#include <cstdint>
#include <string>

namespace mscope {

enum class DeviceType { cpu, gpu, other };

/// How an engine's pixels reach a GL texture.
enum class Route { gl_sharing, external_memory, copy };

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
  int platform_index = -1;  ///< In the loader's order; -1 for the native engine.
  int device_index = -1;
  bool fp64 = true;
  /// Measured fused multiply-adds a second; 0 when not measured.
  double f32_rate = 0;
  double f64_rate = 0;
  /// The driver ends long loops early, with no error, so launches must stay short.
  bool truncates_loops = false;

  bool is_native() const { return platform_index < 0; }
};

}  // namespace mscope
