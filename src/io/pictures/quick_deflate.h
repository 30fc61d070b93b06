#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace mscope {

/// Deflate blocks that end on a byte and leave the stream open, so that pieces can be joined.
///
/// It is for a picture's filtered rows, which are flat or else noise, and so it looks only for runs
/// of one byte. zlib's mode for that takes longer than drawing most pictures does.
std::string quick_deflate(std::span<const uint8_t> bytes);

}  // namespace mscope
