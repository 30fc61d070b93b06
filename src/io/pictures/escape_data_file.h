#pragma once

#include <filesystem>

#include "fractal/escape_data.h"

namespace mscope {

/// Compresses each channel without loss into a file of its own, such as STEM.counts, for a cache.
/// Throws std::runtime_error.
void save_escape_data(const std::filesystem::path& stem, const EscapeData& data);

/// Fills the channels that `data` has. It must have the size that was saved. Returns false if one
/// of their files is missing or damaged.
bool load_escape_data(const std::filesystem::path& stem, EscapeData& data);

}  // namespace mscope
