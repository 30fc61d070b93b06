#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "base/geometry.h"

namespace mscope {

constexpr int max_dpi = 60'000;

/// What a picture file records besides its pixels.
struct PictureHeader {
  Size size;
  std::string location_text;  ///< From location_to_text(). It is embedded unless empty.
  int depth = 8;              ///< Bits for each channel: 8 or 16.
  int dpi = 0;                ///< 0 when the picture has no size on paper.
};

/// Writes an sRGB picture of any size as its rows arrive. Failures throw std::runtime_error.
class PictureWriter {
 public:
  virtual ~PictureWriter() = default;

  /// Whole rows, from the top down. Each pixel is R, G, B and a fourth channel that is dropped, in
  /// uint32_t at depth 8 and in uint64_t at depth 16.
  template <class Pixel>
  void add_rows(std::span<const Pixel> pixels) {
    add_bytes({reinterpret_cast<const uint8_t*>(pixels.data()), pixels.size_bytes()});
  }

  /// After the last row. Until then the destination is untouched.
  virtual void commit() = 0;

 private:
  virtual void add_bytes(std::span<const uint8_t> pixels) = 0;
};

/// Whether the name ends as that of a PNG, JPEG or TIFF does.
bool has_picture_writer(const std::filesystem::path& path);

/// Throws InputError when that kind of file cannot hold the size or the depth.
void validate(const PictureHeader& header, const std::filesystem::path& path);

/// Chooses by the name's ending.
std::unique_ptr<PictureWriter> make_picture_writer(const std::filesystem::path& path,
                                                   const PictureHeader& header);

std::unique_ptr<PictureWriter> make_png_writer(const std::filesystem::path& path,
                                               const PictureHeader& header);
std::unique_ptr<PictureWriter> make_jpeg_writer(const std::filesystem::path& path,
                                                const PictureHeader& header);
std::unique_ptr<PictureWriter> make_tiff_writer(const std::filesystem::path& path,
                                                const PictureHeader& header);

/// Copies the first three channels of each of `count` pixels.
template <size_t channel_bytes>
void drop_fourth_channel(const uint8_t* pixels, size_t count, uint8_t* bytes) {
  for (size_t x = 0; x < count; ++x) {
    std::copy_n(pixels + 4 * channel_bytes * x, 3 * channel_bytes, bytes + 3 * channel_bytes * x);
  }
}

/// Four bytes, the highest first.
std::string big_endian(uint32_t value);

/// An ICC profile of sRGB, which is how a JPEG or a TIFF names its colour space.
std::string srgb_profile();

}  // namespace mscope
