// Formats that people are likely to try, and that are not read. Naming one saves a search for a
// fault in a good file.

#include <fmt/format.h>

#include "io/readers.h"
#include "io/text.h"

namespace mscope {

namespace {

constexpr std::pair<std::string_view, const char*> unread_signatures[]{
    {"gnofract4d parameter file", "a Gnofract 4D parameter file"},
    {"GIF8", "a GIF picture"},
    {"RIFF", "a WebP picture or an AVI video"},
    {"%PDF", "a PDF document"},
    {"{\\rtf", "a Rich Text document"},
    {"PK\x03\x04", "a ZIP archive or an office document"},
    {"\x1F\x8B", "a gzip archive"},
    {"\xAC\xED", "a Java program's saved settings, such as Fractal Zoomer's"},
    {"KFB", "a Kalles Fraktaler map of counts"},
    {"ASEF", "an Adobe swatch file"},
    {"8BGR", "a Photoshop gradient file"},
    {"\x93NUMPY", "a NumPy array"},
    {"Mandelbulb3D", "a Mandelbulb 3D parameter text"},
    {"# Mandelbulber", "a Mandelbulber settings file"},
    {"<flame", "a fractal flame"}};

constexpr std::pair<std::string_view, const char*> unread_endings[]{
    {".fct", "a Gnofract 4D parameter file"},
    {".upr", "an Ultra Fractal parameter file"},
    {".ufr", "an Ultra Fractal fractal file"},
    {".ufm", "an Ultra Fractal formula file"},
    {".ucl", "an Ultra Fractal colouring file"},
    {".uxf", "an Ultra Fractal transformation file"},
    {".frm", "a Fractint formula file"},
    {".ifs", "a Fractint IFS file"},
    {".l", "a Fractint L-system file"},
    {".kfs", "a Kalles Fraktaler settings file"},
    {".imt", "an Imagina location"},
    {".flame", "a fractal flame"},
    {".svg", "an SVG drawing"},
    {".glsl", "named as a shader, which goes after --shader"},
    {".par", "named as a Fractint parameter file, but has no entry with a view in it"},
    {".ugr", "named as an Ultra Fractal gradient file, but has no gradient in it"},
    {".ggr", "named as a GIMP gradient, but does not start with \"GIMP Gradient\""},
    {".fdn", "named as a Fractadyne location, but has no center_re in it"}};

[[noreturn]] void refuse_format(std::string_view source, std::string_view format) {
  throw InputError(
      fmt::format("{} is {}{}", source, format,
                  format.starts_with("named") ? "" : ", which Mandelscope does not read"));
}

}  // namespace

void refuse_by_signature(std::string_view bytes, std::string_view source) {
  for (const auto& [signature, format] : unread_signatures) {
    if (bytes.starts_with(signature)) refuse_format(source, format);
  }
  const bool binary = bytes.find('\0') != std::string_view::npos;
  if (binary && bytes.starts_with("BM")) refuse_format(source, "a BMP picture");
  if (binary && bytes.substr(0, 8).ends_with("ftyp")) refuse_format(source, "an MP4 video");
  if (binary && extension_of(source) == ".cs") refuse_format(source, "a ColorSchemer palette");
  if (extension_of(source) == ".xaf") refuse_format(source, "a XaoS animation");
}

void refuse_by_ending(std::string_view source) {
  for (const auto& [ending, format] : unread_endings) {
    if (extension_of(source) == ending) refuse_format(source, format);
  }
}

}  // namespace mscope
