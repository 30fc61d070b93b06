#pragma once

#include <istream>
#include <optional>
#include <string>
#include <string_view>

namespace mscope {

/// The PNG keyword and the EXR attribute under which our pictures keep their location.
constexpr const char* embedded_text_key = "Mandelscope";

/// An EXR holds that text in numbered pieces. Version 0.1 wrote it whole.
std::string exr_piece_name(size_t index);

/// A JPEG holds it in comments of this length, and a last one that may be shorter.
constexpr size_t longest_jpeg_comment = 65'533;

constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

/// The location text inside a PNG, JPEG, TIFF or EXR. Nothing for any other stream. Throws
/// InputError when the picture is damaged or holds no such text.
std::optional<std::string> embedded_text(std::istream& stream, std::string_view source);

}  // namespace mscope
