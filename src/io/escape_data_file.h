#pragma once

#include <filesystem>

#include "fractal/escape_data.h"

namespace mscope {

/// Every channel, compressed without loss, for a cache. Throws std::runtime_error.
void save_escape_data(const std::filesystem::path& path, const EscapeData& data);

/// Fills `data`, which must have the size and traces that were saved. Returns false if the file is
/// missing or damaged.
bool load_escape_data(const std::filesystem::path& path, EscapeData& data);

}  // namespace mscope
