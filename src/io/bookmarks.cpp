#include "io/bookmarks.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/error.h"
#include "base/system.h"
#include "io/stored_json.h"

namespace mscope {

namespace {

constexpr int bookmark_format = 1;
constexpr size_t digits_per_pixel = 6;

/// Each pixel is BBGGRR in hexadecimal.
nlohmann::json encode(const Image& thumbnail) {
  std::string hex;
  for (const uint32_t pixel : thumbnail.pixels) hex += fmt::format("{:06x}", pixel & 0xffffff);
  return {{"width", thumbnail.size.width}, {"height", thumbnail.size.height}, {"pixels", hex}};
}

Image decode(const nlohmann::json& stored) {
  Image thumbnail{{stored.at("width"), stored.at("height")}, {}};
  const auto hex = stored.at("pixels").get<std::string>();
  const auto [shorter, longer] = std::minmax(thumbnail.size.width, thumbnail.size.height);
  if (shorter < 0 || longer > 1024 || hex.size() != thumbnail.size.area() * digits_per_pixel) {
    throw InputError("its thumbnail has the wrong size");
  }
  for (size_t at = 0; at < hex.size(); at += digits_per_pixel) {
    uint32_t pixel = 0;
    std::from_chars(hex.data() + at, hex.data() + at + digits_per_pixel, pixel, 16);
    thumbnail.pixels.push_back(pixel | 0xff000000);
  }
  return thumbnail;
}

/// A release that reads only version 1 of locations would set a newer bookmark aside as damaged.
/// Such a bookmark has another ending, so that the release leaves it alone.
constexpr std::array<std::string_view, 2> ending_by_version{".json", ".json2"};

}  // namespace

std::filesystem::path bookmarks_folder() { return config_folder() / "bookmarks"; }

LoadedBookmarks load_bookmarks(const std::filesystem::path& folder) {
  LoadedBookmarks loaded;
  for (const std::filesystem::path& file : stored_files(folder, ending_by_version)) {
    const auto problem = read_stored(file, bookmark_format, [&](const nlohmann::json& contents) {
      const auto text = contents.at("location").get<std::string>();
      loaded.bookmarks.push_back({contents.at("name"),
                                  location_from_text(text, "location").accept_shader(),
                                  decode(contents.at("thumbnail")), file});
    });
    if (problem) loaded.problems.push_back(*problem);
  }
  return loaded;
}

void save_bookmark(const std::filesystem::path& folder, Bookmark& bookmark) {
  if (bookmark.file.empty()) {
    const int version = location_version(bookmark.location);
    bookmark.file = unused_stored_file(folder, ending_by_version.at(version - 1));
  }
  write_stored(bookmark.file, bookmark_format,
               {{"name", bookmark.name},
                {"location", location_to_text(bookmark.location)},
                {"thumbnail", encode(bookmark.thumbnail)}},
               true);
}

}  // namespace mscope
