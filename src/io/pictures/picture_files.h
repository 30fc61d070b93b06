#pragma once

// The kinds of picture, for the table of formats. Each text_in function returns the location's text
// if there is one, and throws InputError when the picture is damaged.

#include <istream>

#include "io/pictures/picture_writer.h"

namespace mscope {

/// The PNG keyword and the EXR attribute under which our pictures keep their location.
constexpr const char* embedded_text_key = "Mandelscope";
constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

std::optional<std::string> text_in_png(std::istream& stream, std::string_view source);
std::optional<std::string> text_in_jpeg(std::istream& stream, std::string_view source);
std::optional<std::string> text_in_tiff(std::istream& stream, std::string_view source);
std::optional<std::string> text_in_exr(std::istream& stream, std::string_view source);

template <class Writer>
std::unique_ptr<PictureWriter> make_writer(const std::filesystem::path& path,
                                           const PictureFormat& format,
                                           const std::string& location_text) {
  return std::make_unique<Writer>(path, format, location_text);
}

extern MakePictureWriter& make_png_writer;
extern MakePictureWriter& make_jpeg_writer;
extern MakePictureWriter& make_tiff_writer;
/// Linear R, G and B, and the raw channels of Kalles Fraktaler and Fraktaler 3, which are N (or N0
/// and N1), NF, T, DEX and DEY. It needs the traces `angle` and `distance`.
extern MakePictureWriter& make_exr_writer;
/// 64-bit counts.
extern MakePictureWriter& make_npy_writer;

}  // namespace mscope
