#include "io/pictures/picture_writer.h"

#include <lcms2.h>

#include "base/parallel.h"

namespace mscope {

void RgbWriter::add_rows(const Band& band) {
  const auto add = [&](auto pixels) {
    add_bytes({reinterpret_cast<const uint8_t*>(pixels.data()), pixels.size_bytes()});
  };
  const auto add_quantised = [&](const auto& quantise) {
    std::vector<decltype(quantise({}, 0, 0))> pixels(band.light.size());
    parallel_for(pixels.size() / width_, [&](size_t row) {
      for (size_t x = 0; x < width_; ++x) {
        const size_t i = row * width_ + x;
        pixels[i] = quantise(kernel::mean_colour(band.light[i], 1), static_cast<int>(x),
                             band.first_row + static_cast<int>(row));
      }
    });
    add(std::span(pixels));
  };
  if (band.light.empty()) {
    add(band.pixels);
  } else if (channel_bytes_ == 1) {
    add_quantised(
        [](kernel::Colour colour, int x, int y) { return kernel::to_bytes(colour, x, y); });
  } else {
    add_quantised([](kernel::Colour colour, int, int) {
      // NOLINTNEXTLINE(bugprone-incorrect-roundings): no level is negative, and lround is slow
      const auto word = [](float level) { return static_cast<uint64_t>(level * 65535 + 0.5F); };
      return word(colour.r) | word(colour.g) << 16U | word(colour.b) << 32U;
    });
  }
}

std::string big_endian(uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

std::string srgb_profile() {
  const std::unique_ptr<void, cmsBool (*)(cmsHPROFILE)> profile(cmsCreate_sRGBProfile(),
                                                                &cmsCloseProfile);
  cmsUInt32Number size = 0;
  if (!profile || !cmsSaveProfileToMem(profile.get(), nullptr, &size)) throw std::bad_alloc();
  std::string bytes(size, '\0');
  if (!cmsSaveProfileToMem(profile.get(), bytes.data(), &size)) throw std::bad_alloc();
  // The header is given a fixed date, 2026-01-01, so that equal pictures are equal files.
  constexpr size_t date_at = 24;
  return bytes.replace(date_at, 12,
                       big_endian(2026 << 16 | 1) + big_endian(1 << 16) + big_endian(0));
}

}  // namespace mscope
