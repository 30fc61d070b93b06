#pragma once

// Formats that people are likely to try, and that are not read. Naming one saves a search for a
// fault in a good file.

#include "io/text_file.h"

namespace mscope {

/// Throws InputError, with the format's name, when the first bytes or the ending are those of one.
void refuse_unread_format(std::string_view bytes, std::string_view source);

/// For TOML that is damaged, or that holds no location.
bool is_other_toml(const TextFile& file);
[[noreturn]] std::vector<FileEntry> refuse_toml(const TextFile& file);

}  // namespace mscope
