#pragma once

// The table of file formats, and the opening and saving that walk it.

#include <istream>
#include <span>

#include "io/location.h"
#include "io/pictures/picture_writer.h"

namespace mscope {

struct TextFile;

/// What a format keeps of a picture or a film.
enum class Stores { nothing, colours, counts, light_and_channels, raw_frames, encoded_frames };

/// A function is null when the format cannot do that. Readers throw InputError.
struct Format {
  const char* name;                  ///< For messages, such as "a GIMP gradient".
  std::vector<std::string> endings;  ///< In lower case. The first is the usual one.

  bool (*recognise)(const TextFile&) = nullptr;
  std::vector<FileEntry> (*read)(const TextFile&) = nullptr;
  LocationText (*write_location)(const Location&, const std::optional<PictureFormat>&) = nullptr;
  std::string (*write_palette)(const Palette&) = nullptr;
  /// Without this, a location needs its limit as a number and its colours locked.
  bool holds_whole_location = false;

  std::vector<std::string_view> signatures;  ///< The bytes that a picture may start with.
  std::optional<std::string> (*text_inside)(std::istream&, std::string_view source) = nullptr;
  MakePictureWriter* write_picture = nullptr;
  Stores stores = Stores::nothing;
  int most_depth = 16;
  int longest_side = INT32_MAX;
};

/// What a file is wanted for. All but the first are written.
enum class Purpose { opening, location, palette, picture, film };

const std::vector<Format>& formats();

/// For a dialog's filter. The first is the one to suggest.
std::vector<std::string> endings_for(Purpose purpose);
/// For a message: ".toml, .f3.toml or .kfr".
std::string endings_text(Purpose purpose);

/// Whether the name's ending is that of a format for this purpose.
bool is_named_for(Purpose purpose, const std::filesystem::path& path);
/// The format that the name asks for. Throws InputError when it has no ending for this purpose.
const Format& format_for(Purpose purpose, const std::filesystem::path& path);

/// These write the format that the name asks for, atomically. The result is a list of notes on what
/// the file cannot hold.
std::vector<std::string> save_location(const std::filesystem::path& path, const Location& location,
                                       const std::optional<PictureFormat>& picture = {});
void save_palette(const std::filesystem::path& path, Palette palette);
/// A whole picture at once. Each pixel is the bytes R, G, B, A.
void save_pixels(const std::filesystem::path& path, Size size, std::span<const uint32_t> pixels,
                 const std::string& location_text = {});

/// Throws InputError when the format cannot hold the size or the depth.
void validate(const PictureFormat& picture, const Format& format);

/// Reads a file's text or pasted text, in any format that is known, and returns at least one entry.
/// `source` names the text in messages, and its ending tells formats that look alike apart. Throws
/// InputError.
std::vector<FileEntry> entries_from_text(std::string_view bytes, std::string_view source,
                                         bool in_picture = false);

/// These also read the text inside a picture.
std::vector<FileEntry> entries_from_bytes(const std::string& bytes, std::string_view source);
std::vector<FileEntry> load_entries(const std::filesystem::path& path);

/// The entry of that name, or of that number from 1. With no `wanted`, the first that opens, with a
/// note when there are others. Throws InputError when there is none, or it is refused.
FileEntry choose_entry(std::span<const FileEntry> entries, std::string_view source,
                       std::string_view wanted = {});

}  // namespace mscope
