#pragma once

// The files of Fractint, which Iterated Dynamics also writes, for the table of formats.

#include "io/text_file.h"

namespace mscope {

bool is_par(const TextFile& file);
std::vector<FileEntry> read_par(const TextFile& file);

bool is_frm(const TextFile& file);
std::vector<FileEntry> read_frm(const TextFile& file);

}  // namespace mscope
