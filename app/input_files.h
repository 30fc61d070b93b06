#pragma once

#include <string>
#include <vector>

#include "io/formats.h"

namespace mscope {

/// The entries of a command's FILE, which is standard input when it is "-". Throws InputError.
std::vector<FileEntry> entries_of_argument(const std::string& file);

/// The entry that a --formula names, if it is FILE.frm[:NAME]. The file joins `inputs`.
std::optional<Formula> formula_in_file(const std::string& text, std::vector<std::string>& inputs);

/// How messages name a FILE.
std::string source_of_argument(const std::string& file);

}  // namespace mscope
