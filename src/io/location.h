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
  Size size{1920, 1080};
  int supersample = 1;
  int depth = 8;  ///< Bits for each channel: 8 or 16.
  int dpi = 0;    ///< 0 when the picture has no size on paper.

  bool operator==(const PictureFormat&) const = default;
};

struct LoadedLocation {
  Location location;
  bool has_colouring = false;      ///< False when the file says nothing about colours.
  std::vector<std::string> notes;  ///< What could not be reproduced, for the user to read.
  std::optional<PictureFormat> picture;
  /// The file's shader. It stays out of the colouring until the user agrees to run it.
  std::optional<UserShader> offered_shader;
  /// Whether saving this in our own format would keep all that its text says.
  bool is_whole_text = false;

  /// For when the user has agreed, and for text that this program stored for itself.
  const Location& accept_shader() {
    if (offered_shader) location.colouring.shader = std::exchange(offered_shader, {});
    return location;
  }
};

/// One of the places or palettes in a file. Most files hold one, but a Fractint .par or an Ultra
/// Fractal .ugr holds many.
struct FileEntry {
  std::string name;  ///< Empty in a format that holds only one.
  LoadedLocation loaded;
  bool has_view = true;  ///< False for a palette.
  std::string refusal;   ///< Why the entry cannot be opened; empty when it can.
};

/// A location in some format, with notes on what that format cannot hold.
struct LocationText {
  std::string text;
  std::vector<std::string> notes;
};

/// Our own format: TOML, with a format version.
std::string location_to_text(const Location& location,
                             const std::optional<PictureFormat>& picture = {});

/// The view on one line, as options of the command line. location_from_text() reads it too.
std::string view_to_line(const View& view);

/// The first location of entries_from_text(). Throws InputError.
LoadedLocation location_from_text(std::string_view text, std::string_view source);

/// The first location of load_entries(). Throws InputError.
LoadedLocation load_location(const std::filesystem::path& path);

}  // namespace mscope
