#include "io/location.h"

#include <fmt/format.h>

#include "base/files.h"
#include "io/file_entries.h"
#include "io/formats.h"
#include "io/text.h"

namespace mscope {

namespace {

LoadedLocation first_location(std::span<const FileEntry> entries, std::string_view source) {
  FileEntry entry = choose_entry(entries, source);
  if (!entry.has_view) throw InputError(fmt::format("{} holds a palette, and no location", source));
  return std::move(entry.loaded);
}

}  // namespace

LoadedLocation location_from_text(std::string_view text, std::string_view source) {
  return first_location(entries_from_text(text, source), source);
}

LoadedLocation load_location(const std::filesystem::path& path) {
  return first_location(load_entries(path), path.string());
}

LocationFormat location_format_of(const std::filesystem::path& path) {
  const std::string name = lower_case(path.filename().string());
  if (name.ends_with(".f3.toml")) return LocationFormat::fraktaler;
  if (name.ends_with(".toml")) return LocationFormat::own;
  if (name.ends_with(".kfr")) return LocationFormat::kalles;
  throw InputError(
      fmt::format("{}: a location's name must end in .toml, .kfr or .f3.toml", path.string()));
}

std::vector<std::string> save_location(const std::filesystem::path& path, const Location& location,
                                       const std::optional<PictureFormat>& picture) {
  const LocationFormat format = location_format_of(path);
  LocationText file = format == LocationFormat::kalles ? write_kalles(location)
                      : format == LocationFormat::fraktaler
                          ? write_fraktaler(location, picture)
                          : LocationText{location_to_text(location, picture)};
  if (format == LocationFormat::kalles && location.colouring.shader)
    file.notes.emplace_back("a .kfr file does not keep the shader");
  write_file_atomically(path, file.text, true);
  return file.notes;
}

}  // namespace mscope
