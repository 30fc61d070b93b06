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

/// FILE, --location, --re, --im, --radius, --iterations, --rotation, --julia, --formula,
/// --stretch, --palette and the other colouring options, --size and --supersample.
class PictureOptions {
 public:
  /// The added options point to this object, which must outlive them.
  void add_to(std::vector<Option>& options);

  /// Whether the user named a file, a location, a coordinate or a formula.
  bool names_a_place() const;

  /// `base`, overridden by FILE or --location, overridden by the other options. Throws InputError.
  LoadedLocation resolve(const Location& base = {}) const;

  std::optional<Size> size;
  std::optional<int> supersample;

  /// The size and supersampling for a file: the options', else those of FILE, else 1920x1080.
  PictureFormat format(const LoadedLocation& loaded) const;

 private:
  void add_view_options(std::vector<Option>& options);
  void add_colour_options(std::vector<Option>& options);

  std::optional<std::filesystem::path> file_;
  std::optional<Location> named_;
  bool has_coordinate_ = false;
  std::optional<Julia> julia_;
  std::optional<Formula> formula_;
  std::vector<std::function<void(View&)>> view_changes_;
  std::vector<std::function<void(Colouring&)>> colour_changes_;
};

/// --device, --route, --gl-api, --precision and --keep-display-free.
struct DeviceOptions {
  void add_to(std::vector<Option>& options);

  /// For `render` and `video`: the devices to try, in order. Prints what was passed over.
  std::vector<Choice> choices_without_display() const;

  DeviceRequest requested;
  GlApi gl_api = GlApi::automatic;
  Precision precision = Precision::automatic;
};

/// A switch that sets `value`.
Option switch_option(std::string names, std::string help, bool& value);

/// Reads "2.5,30". Throws InputError.
Stretch parse_stretch(const std::string& text);

/// Reads "1920x1080". Throws InputError.
Size parse_size(const std::string& text);

}  // namespace mscope
