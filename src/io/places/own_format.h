#pragma once

// Our own format for locations, whose tables films and the gallery also use.

#include "io/text_file.h"
#include "io/toml_writer.h"

namespace mscope {

bool is_own_format(const TextFile& file);
std::vector<FileEntry> read_own_format(const TextFile& file);
LocationText write_own_format(const Location& location,
                              const std::optional<PictureFormat>& picture);

/// The keys that start with `table`, such as "colouring.", apart from the shader. Those that are
/// missing keep their values in `base`.
Colouring read_own_colouring(const Fields& fields, const std::string& table,
                             const Colouring& base = {});
void write_own_colouring(const Colouring& colouring, TomlWriter& file,
                         const std::string& table = "colouring");

}  // namespace mscope
