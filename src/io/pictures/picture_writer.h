#pragma once

#include <algorithm>
#include <memory>

#include "colour/band.h"
#include "io/location.h"

namespace mscope {

/// Writes a picture of any size as its rows arrive. Failures throw std::runtime_error.
class PictureWriter {
 public:
  virtual ~PictureWriter() = default;

  /// Before the first rows, for a format that records the iteration limit.
  virtual void set_limit(int64_t /*limit*/) {}
  /// From the top down, with what the format stores.
  virtual void add_rows(const Band& band) = 0;
  /// After the last row. Until then the destination is untouched.
  virtual void commit() = 0;
};

/// `location_text` is from location_to_text(). It is embedded unless it is empty.
using MakePictureWriter = std::unique_ptr<PictureWriter>(const std::filesystem::path& path,
                                                         const PictureFormat& format,
                                                         const std::string& location_text);

/// Writes sRGB, from a band's pixels or else from its light. Depth 16 needs the light.
class RgbWriter : public PictureWriter {
 public:
  explicit RgbWriter(const PictureFormat& format)
      : width_(format.size.width), channel_bytes_(format.depth / 8) {}

  void add_rows(const Band& band) final;

 protected:
  /// Whole rows. Each pixel is R, G, B and a fourth channel that is dropped.
  virtual void add_bytes(std::span<const uint8_t> pixels) = 0;

  size_t width_;
  size_t channel_bytes_;
};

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
