#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "colour/colouring.h"
#include "fractal/view.h"

namespace mscope {

/// All that is needed to draw a picture again.
struct Location {
  View view;
  Colouring colouring;

  bool operator==(const Location&) const = default;
};

/// How a location was made into a picture.
struct PictureFormat {
  Size size;
  int supersample = 1;

  bool operator==(const PictureFormat&) const = default;
};

struct LoadedLocation {
  Location location;
  bool has_colouring = false;      ///< False when the file says nothing about colours.
  std::vector<std::string> notes;  ///< What could not be reproduced, for the user to read.
  std::optional<PictureFormat> picture;
  /// The file's shader. It stays out of the colouring until the user agrees to run it.
  std::optional<UserShader> offered_shader;

  /// For when the user has agreed, and for text that this program stored for itself.
  const Location& accept_shader() {
    if (offered_shader) location.colouring.shader = std::exchange(offered_shader, {});
    return location;
  }
};

/// The oldest version of our format that can hold the location. Version 2 added formulas, stretch,
/// shaders and Kalles Fraktaler's colour methods, which a reader of version 1 cannot draw.
int location_version(const Location& location);

/// Our own format: TOML, with a format version.
std::string location_to_text(const Location& location,
                             const std::optional<PictureFormat>& picture = {});

/// The view on one line, as options of the command line. location_from_text() reads it too.
std::string view_to_line(const View& view);

/// The first location of entries_from_text(). Throws InputError.
LoadedLocation location_from_text(std::string_view text, std::string_view source);

/// The first location of load_entries(). Throws InputError.
LoadedLocation load_location(const std::filesystem::path& path);

enum class LocationFormat { own, kalles, fraktaler };

/// By the name's ending: .toml, .kfr or .f3.toml. Throws InputError for any other.
LocationFormat location_format_of(const std::filesystem::path& path);

/// Writes the format that the name asks for, atomically. Returns notes on what it cannot hold.
/// The other programs have no automatic limit, so pass the limit in use where it is known.
std::vector<std::string> save_location(const std::filesystem::path& path, const Location& location,
                                       const std::optional<PictureFormat>& picture = {});

/// Whether the name ends in .kfp, .map, .gpl, .ugr or .ggr.
bool is_palette_file(const std::filesystem::path& path);

/// The first palette of load_entries(). Throws InputError.
Palette load_palette(const std::filesystem::path& path);

/// The same from bytes. `path` gives the format and the palette's name.
Palette palette_from_text(std::string_view bytes, const std::filesystem::path& path);

/// The endings that save_palette() takes.
std::vector<std::string> palette_endings();

/// Writes the format that the name asks for, atomically. Throws InputError for another name.
void save_palette(const std::filesystem::path& path, const Palette& palette);

/// One of mapping_names, in any case. Throws InputError, starting with `what`.
Mapping parse_mapping(std::string_view text, std::string_view what);
/// The same for pattern_names and distance_method_names.
Pattern parse_pattern(std::string_view text, std::string_view what);
DistanceMethod parse_distance_method(std::string_view text, std::string_view what);

/// 2 / zoom. Throws InputError, starting with `what`, unless the zoom is positive.
Decimal radius_from_zoom(const Decimal& zoom, std::string_view what);

/// "#rrggbb". Throws InputError, starting with `what`.
Rgb parse_colour(std::string_view text, std::string_view what);

}  // namespace mscope
