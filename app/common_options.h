#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/command.h"
#include "io/location.h"
#include "present/gl_context.h"
#include "probe/machine.h"

namespace mscope {

/// FILE, --location, --re, --im, --radius, --iterations, --rotation, --julia, --palette and the
/// other colouring options, --size and --supersample.
class PictureOptions {
 public:
  /// The options refer to this object.
  void add_to(std::vector<Option>& options);

  /// Whether the user named a file, a location or a coordinate.
  bool names_a_place() const;

  /// `base`, overridden by FILE or --location, overridden by the other options. Throws InputError.
  LoadedLocation resolve(const Location& base = {}) const;

  std::optional<Size> size;
  std::optional<int> supersample;
};

/// --device, --route, --gl-api, --precision and --keep-display-free.
struct DeviceOptions {
  void add_to(std::vector<Option>& options);

  Wish wish;
  GlApi gl_api = GlApi::automatic;
  Precision precision = Precision::automatic;
};

/// Reads "1920x1080". Throws InputError.
Size parse_size(const std::string& text);

}  // namespace mscope
