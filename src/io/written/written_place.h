#pragma once

// A place as people write it: in a sentence, a web address or a command line. Any text that is in
// no other format is read as one.

#include "io/text_file.h"

namespace mscope {

bool is_written_place(const TextFile& file);
std::vector<FileEntry> read_written_place(const TextFile& file);

}  // namespace mscope
