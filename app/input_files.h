#pragma once

#include <string>
#include <vector>

#include "io/formats.h"

namespace mscope {

/// The entries of a command's FILE, which is standard input when it is "-". Throws InputError.
std::vector<FileEntry> entries_of_argument(const std::string& file);

/// How messages name a FILE.
std::string source_of_argument(const std::string& file);

}  // namespace mscope
