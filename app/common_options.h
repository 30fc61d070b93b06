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

/// One of the places that a command was given, with the options applied.
struct GivenPlace {
  std::string name;  ///< Its entry's name, or else its file's without the ending.
  std::string file;
  LoadedLocation loaded;
  std::string refusal;  ///< Why it cannot be opened; empty when it can.
};

/// FILE, --entry, --location, --re, --im, --radius, --iterations, --rotation, --julia, --formula,
/// --stretch, --palette and the other colouring options, --size and --supersample.
class PictureOptions {
 public:
  /// The added options point to this object, which must outlive them.
  void add_to(std::vector<Option>& options);

  /// Whether the user named a file, a location, a coordinate or a formula.
  bool names_a_place() const;

  bool gives_a_limit() const { return has_limit_; }

  /// `base`, overridden by FILE or --location, overridden by the other options. Throws InputError.
  LoadedLocation resolve(const LoadedLocation& base = {}) const;
  /// The same for each of several files or entries. There is always at least one.
  std::vector<GivenPlace> resolve_all(const LoadedLocation& base = {}) const;
  /// The only FILE, unless --entry has chosen from it.
  std::optional<std::string> file_to_list() const;

  bool allows_shader = false;  ///< Whether a shader inside a file goes into the colouring.
  std::optional<Size> size;
  std::optional<int> supersample;

  /// The size and supersampling for a file: the options', else those of FILE, else 1920x1080.
  PictureFormat format(const LoadedLocation& loaded) const;

 private:
  void add_view_options(std::vector<Option>& options);
  void add_colour_options(std::vector<Option>& options);
  void add_shader_options(std::vector<Option>& options);
  void apply_shader_options(LoadedLocation& loaded) const;
  /// Adds a file's places, or sets `palette` if it holds only that.
  void read(const std::string& file, std::vector<GivenPlace>& places,
            std::optional<LoadedLocation>& palette) const;

  std::vector<std::string> files_;
  std::string entry_;
  std::optional<Location> named_;
  std::string location_name_;
  std::vector<std::string> palette_notes_;
  bool has_coordinate_ = false;
  bool has_limit_ = false;
  std::optional<Julia> julia_;
  std::optional<Formula> formula_;
  std::vector<std::function<void(View&)>> view_changes_;
  std::vector<std::function<void(Colouring&)>> colour_changes_;
  std::optional<UserShader> shader_;
  std::map<std::string, std::vector<double>> uniforms_;
};

/// For a command that cannot ask: adds a note if the place has a shader that will not be run.
void note_unused_shader(LoadedLocation& loaded);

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

/// --depth, which sets `depth`.
Option depth_option(int& depth);

/// Reads "2.5,30". Throws InputError.
Stretch parse_stretch(const std::string& text);

/// Reads "1920x1080". Throws InputError.
Size parse_size(const std::string& text);

}  // namespace mscope
