#include "io/picture_writer.h"

#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "base/error.h"
#include "io/text.h"
#include "kernels/colour/pixel.h"

namespace mscope {

namespace {

constexpr int max_jpeg_side = 65'500;

bool is_jpeg_name(const std::filesystem::path& path) {
  return extension_of(path) == ".jpg" || extension_of(path) == ".jpeg";
}

bool is_tiff_name(const std::filesystem::path& path) {
  return extension_of(path) == ".tif" || extension_of(path) == ".tiff";
}

std::string icc_numbers(double x, double y, double z) {
  const auto fixed = [](double value) { return big_endian(std::lround(value * 65536)); };
  return fixed(x) + fixed(y) + fixed(z);
}

std::string icc_element(const char* type, const std::string& contents) {
  return type + big_endian(0) + contents;
}

std::string icc_curve() {
  constexpr int points = 1024;
  std::string table = big_endian(points);
  for (int i = 0; i < points; ++i) {
    const float light = kernel::srgb_decoded(static_cast<float>(i) / (points - 1));
    table += big_endian(std::lround(light * 65535)).substr(2);
  }
  return icc_element("curv", table);
}

}  // namespace

bool has_picture_writer(const std::filesystem::path& path) {
  return extension_of(path) == ".png" || is_jpeg_name(path) || is_tiff_name(path);
}

void validate(const PictureHeader& header, const std::filesystem::path& path) {
  if (header.depth != 8 && header.depth != 16) throw InputError("the depth must be 8 or 16");
  if (!is_jpeg_name(path)) return;
  if (header.depth != 8) {
    throw InputError(fmt::format("{}: a JPEG has 8 bits a channel; for 16, write a .png or a .tif",
                                 path.string()));
  }
  if (std::max(header.size.width, header.size.height) > max_jpeg_side) {
    throw InputError(
        fmt::format("{}: a JPEG's sides have at most {} pixels; write a .png or a .tif",
                    path.string(), max_jpeg_side));
  }
}

std::unique_ptr<PictureWriter> make_picture_writer(const std::filesystem::path& path,
                                                   const PictureHeader& header) {
  if (is_jpeg_name(path)) return make_jpeg_writer(path, header);
  return is_tiff_name(path) ? make_tiff_writer(path, header) : make_png_writer(path, header);
}

std::string big_endian(uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

// A display profile of version 2.1. The primaries are sRGB's, adapted to the white D50.
std::string srgb_profile() {
  const auto zeros = [](size_t count) { return std::string(count, '\0'); };
  const std::string white = icc_numbers(0.9642, 1, 0.8249);
  const std::vector<std::pair<const char*, std::string>> tags{
      {"desc", icc_element("desc", big_endian(5) + "sRGB" + zeros(80))},
      {"cprt", icc_element("text", "No copyright" + zeros(4))},
      {"wtpt", icc_element("XYZ ", white)},
      {"rXYZ", icc_element("XYZ ", icc_numbers(0.43604, 0.22249, 0.01392))},
      {"gXYZ", icc_element("XYZ ", icc_numbers(0.38511, 0.71690, 0.09707))},
      {"bXYZ", icc_element("XYZ ", icc_numbers(0.14305, 0.06061, 0.71391))},
      {"rTRC", icc_curve()},
      {"gTRC", icc_curve()},
      {"bTRC", icc_curve()}};
  const size_t first_element = 132 + 12 * tags.size();
  std::string table = big_endian(tags.size());
  std::string elements;
  for (const auto& [name, element] : tags) {
    table += name + big_endian(first_element + elements.size()) + big_endian(element.size());
    elements += element;
  }
  const std::string date = big_endian(2026 << 16 | 1) + big_endian(1 << 16) + zeros(4);
  return big_endian(first_element + elements.size()) + zeros(4) + big_endian(0x02100000) +
         "mntrRGB XYZ " + date + "acsp" + zeros(28) + white + zeros(48) + table + elements;
}

}  // namespace mscope
