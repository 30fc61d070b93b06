#pragma once

#include <map>

#include "app/ui/window/background_job.h"
#include "io/location.h"
#include "io/pictures/png_file.h"
#include "present/texture.h"

namespace mscope {

constexpr Size thumbnail_size{224, 126};

/// Renders it with the native engine.
Image draw_thumbnail(const Location& location, Size size, const std::stop_token& stop);

/// Null for an empty image.
std::unique_ptr<Texture> to_texture(const Image& image);

/// Small pictures of locations, which the native engine renders one at a time in the background.
class Thumbnails {
 public:
  /// Null until it is rendered, which the first call starts. `make_location` runs in the
  /// background.
  const Texture* get(const std::string& key, std::function<Location()> make_location);
  /// The same, but it starts nothing.
  const Texture* find(const std::string& key) const;

  BackgroundJob job;

 private:
  std::map<std::string, std::unique_ptr<Texture>> textures_;  ///< Null where one failed.
};

/// Starts a table with as many columns of at least that width as fit, up to six.
bool begin_tile_grid(const char* id, float tile_ems);

/// Returns whether it was clicked. The thumbnail is asked for only when it is in sight, and a strip
/// of the palette stands in for a missing one.
bool draw_tile(const std::string& name, const Palette& palette,
               const std::function<const Texture*()>& thumbnail);

}  // namespace mscope
