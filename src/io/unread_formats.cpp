#include "io/unread_formats.h"

#include <fmt/format.h>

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
    {".ifs", "a Fractint IFS file"},
    {".l", "a Fractint L-system file"},
    {".kfs", "a Kalles Fraktaler settings file"},
    {".imt", "an Imagina location"},
    {".flame", "a fractal flame"},
    {".svg", "an SVG drawing"},
    {".xaf", "a XaoS animation"}};

}  // namespace

void refuse_unread_format(std::string_view bytes, std::string_view source) {
  const auto refuse = [&](const char* format) {
    throw InputError(fmt::format("{} is {}, which Mandelscope does not read", source, format));
  };
  const std::string own_ending = extension_of(source);
  for (const auto& [signature, format] : unread_signatures) {
    if (bytes.starts_with(signature)) refuse(format);
  }
  for (const auto& [ending, format] : unread_endings) {
    if (own_ending == ending) refuse(format);
  }
  const bool binary = bytes.find('\0') != std::string_view::npos;
  if (binary && bytes.starts_with("BM")) refuse("a BMP picture");
  if (binary && bytes.substr(0, 8).ends_with("ftyp")) refuse("an MP4 video");
  if (binary && own_ending == ".cs") refuse("a ColorSchemer palette");
  if (own_ending == ".glsl")
    throw InputError(fmt::format("{} is named as a shader, which goes after --shader", source));
}

bool is_other_toml(const TextFile& file) {
  if (file.toml)
    return file.toml->has("keyframe") || file.toml->has("approximation_order") ||
           file.toml->has("stop.0");
  // Other text has equals signs too, so a fault is called one of TOML only where TOML was meant.
  return file.contains("=") &&
         (file.contains("mandelscope-location") ||
          file.has_line_starting({"[view", "[location", "[[formula", "location.", "bailout.",
                                  "transform.", "program"}));
}

std::vector<FileEntry> refuse_toml(const TextFile& file) {
  const Fields& fields = file.valid_toml();
  const char* cause =
      "is a TOML file, but holds no location from Mandelscope, Fraktaler 3 or rust-fractal";
  if (fields.has("stop.0")) cause = "is a film, which goes after `video --film`";
  if (fields.has("approximation_order")) cause = "holds rust-fractal's settings, and no location";
  if (fields.has("keyframe"))
    cause = "is a Fractadyne tour, which scripts a film; its .fdn files and pictures are read";
  throw InputError(fmt::format("{} {}", file.source, cause));
}

}  // namespace mscope
