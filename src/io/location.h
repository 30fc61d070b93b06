#pragma once

#include <filesystem>
#include <string>
#include <string_view>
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

struct LoadedLocation {
  Location location;
  bool has_colouring = false;      ///< False when the file says nothing about colours.
  std::vector<std::string> notes;  ///< What could not be reproduced, for the user to read.
};

/// Our own format: TOML, with a format version.
std::string location_to_text(const Location& location);

/// Reads our own text, or that of a .kfr or .f3.toml file. `source` names it in messages.
/// Throws InputError.
LoadedLocation location_from_text(std::string_view text, std::string_view source);

/// Reads any of those, also from inside a PNG or EXR. Throws InputError.
LoadedLocation load_location(const std::filesystem::path& path);

/// Writes the format that the name asks for, atomically. Returns notes on what it cannot hold.
std::vector<std::string> save_location(const std::filesystem::path& path, const Location& location);

/// Reads .kfp, .map or .gpl. Throws InputError.
Palette load_palette(const std::filesystem::path& path);

}  // namespace mscope
