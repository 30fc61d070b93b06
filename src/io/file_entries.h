#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/location.h"

namespace mscope {

/// One of the places or palettes in a file. Most files hold one, but a Fractint .par or an Ultra
/// Fractal .ugr holds many.
struct FileEntry {
  std::string name;  ///< Empty in a format that holds only one.
  LoadedLocation loaded;
  bool has_view = true;  ///< False for a palette.
  std::string refusal;   ///< Why the entry cannot be opened; empty when it can.
};

/// Reads a file's text or pasted text, in any format that is known, and returns at least one entry.
/// `source` names the text in messages, and its ending tells formats that look alike apart. Throws
/// InputError.
std::vector<FileEntry> entries_from_text(std::string_view bytes, std::string_view source);

/// These also read the text inside a picture.
std::vector<FileEntry> entries_from_bytes(const std::string& bytes, std::string_view source);
std::vector<FileEntry> load_entries(const std::filesystem::path& path);

/// The entry of that name, or of that number from 1. With no `wanted`, the first that opens, with a
/// note when there are others. Throws InputError when there is none, or it is refused.
FileEntry choose_entry(std::span<const FileEntry> entries, std::string_view source,
                       std::string_view wanted = {});

/// The endings of the files that can be opened, in lower case.
std::vector<std::string> readable_endings();

}  // namespace mscope
