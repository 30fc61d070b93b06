#include "io/store/bookmarks.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>

#include "base/error.h"
#include "base/folder.h"
#include "base/system.h"
#include "io/migrations.h"
#include "io/store/stored_json.h"

namespace mscope {

namespace {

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

std::vector<std::filesystem::path> bookmark_files(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder, no_folder)) {
    // A leading dot marks a file that is still being written.
    const std::string name = entry.path().filename().string();
    if (has_ending(name, {".json", old_bookmark_ending}) && !name.starts_with('.'))
      files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

/// A file is named by the time, so sorting the names puts the oldest first.
std::filesystem::path unused_bookmark_file(const std::filesystem::path& folder) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  for (auto n = std::chrono::duration_cast<std::chrono::microseconds>(now).count();; ++n) {
    std::filesystem::path file = folder / fmt::format("{:017}.json", n);
    if (!std::filesystem::exists(file)) return file;
  }
}

}  // namespace

std::filesystem::path bookmarks_folder() { return config_folder() / "bookmarks"; }
std::filesystem::path palettes_folder() { return config_folder() / "palettes"; }

LoadedBookmarks load_bookmarks(const std::filesystem::path& folder) {
  LoadedBookmarks loaded;
  for (const std::filesystem::path& file : bookmark_files(folder)) {
    const auto problem = read_stored(file, [&](nlohmann::json& contents) {
      migrate_bookmark(contents);
      const auto text = contents.at("location").get<std::string>();
      loaded.bookmarks.push_back(
          {contents.value("name", ""), location_from_text(text, "location").accept_shader(),
           contents.contains("thumbnail") ? decode(contents["thumbnail"]) : Image(), file});
    });
    if (problem) loaded.problems.push_back(*problem);
  }
  return loaded;
}

void save_bookmark(const std::filesystem::path& folder, Bookmark& bookmark) {
  if (bookmark.file.empty()) bookmark.file = unused_bookmark_file(folder);
  write_stored(bookmark.file,
               {{"format", bookmark_version},
                {"name", bookmark.name},
                {"location", location_to_text(bookmark.location)},
                {"thumbnail", encode(bookmark.thumbnail)}},
               true);
}

std::function<void()> delete_bookmark(const Bookmark& bookmark) {
  const std::filesystem::path& file = bookmark.file;
  const std::filesystem::path kept = file.parent_path() / "deleted" / file.filename();
  std::filesystem::create_directory(kept.parent_path());
  std::filesystem::rename(file, kept);
  return [=] { std::filesystem::rename(kept, file); };
}

}  // namespace mscope
