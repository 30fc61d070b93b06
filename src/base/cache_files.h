#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mscope {

// Results that are costly to make are kept in files under cache_folder(). Each `kind` has a folder
// of at most 512 MB, from which the files that were used longest ago are dropped. Neither function
// throws: without a usable cache, the result is simply made again.

/// What was stored under the key. Absent if that is missing or damaged.
std::optional<std::string> read_cache_file(std::string_view kind, std::string_view key);

void write_cache_file(std::string_view kind, std::string_view key, std::string_view bytes);

}  // namespace mscope
