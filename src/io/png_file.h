#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/geometry.h"

namespace mscope {

/// Rows from the top; each pixel is the bytes R, G, B, A.
struct Image {
  Size size;
  std::vector<uint32_t> pixels;
};

/// A whole picture at once, atomically. Throws std::runtime_error.
void write_png(const std::filesystem::path& path, Size size, std::span<const uint32_t> pixels,
               std::string_view location_text = {});

/// For thumbnails and the like: up to 100 million pixels. Throws InputError.
Image read_png(const std::filesystem::path& path);
Image decode_png(std::string_view bytes, std::string_view source);

}  // namespace mscope
