#include "io/picture_writer.h"

#include <fmt/format.h>
#include <lcms2.h>

#include "base/error.h"
#include "io/text.h"

namespace mscope {

namespace {

constexpr int max_jpeg_side = 65'500;

bool is_jpeg_name(const std::filesystem::path& path) {
  return extension_of(path) == ".jpg" || extension_of(path) == ".jpeg";
}

bool is_tiff_name(const std::filesystem::path& path) {
  return extension_of(path) == ".tif" || extension_of(path) == ".tiff";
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
