#include "io/formats.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "base/folder.h"
#include "io/fractint/fractint.h"
#include "io/kalles/kalles.h"
#include "io/palettes/palettes.h"
#include "io/pictures/picture_files.h"
#include "io/places/other_programs.h"
#include "io/places/own_format.h"
#include "io/unread_formats.h"
#include "io/written/written_place.h"

namespace mscope {

// Recognisers are asked in this order. Those of TOML come first, since the names and shaders inside
// such a file could look like any other format.
const std::vector<Format>& formats() {
  using namespace std::string_view_literals;
  // clang-format off
  static const std::vector<Format> table{
      {"a location", {".toml"}, is_own_format, read_own_format, write_own_format, nullptr, true},
      {"a Fraktaler 3 location", {".f3.toml"}, is_fraktaler, read_fraktaler, write_fraktaler},
      {"a rust-fractal location", {".toml"}, is_rust_fractal, read_rust_fractal},
      {"a line of options", {}, has_entry_as_option, read_written_place},
      {"a GIMP gradient", {".ggr"}, is_ggr, read_ggr, nullptr, write_ggr},
      {"an Ultra Fractal gradient", {".ugr"}, is_ugr, read_ugr, nullptr, write_ugr},
      {"a Fractint palette", {".map"}, nullptr, read_colour_list, nullptr, write_map},
      {"a GIMP palette", {".gpl"}, is_gpl, read_colour_list, nullptr, write_gpl},
      {"a Kalles Fraktaler palette", {".kfp"}, is_kfp, read_kfp, nullptr, write_kfp},
      {"a Fractint parameter file", {".par"}, is_par, read_par},
      {"a XaoS position", {".xpf"}, is_xaos, read_xaos},
      {"a Fractadyne location", {".fdn"}, is_fractadyne, read_fractadyne},
      {"a Kalles Fraktaler location", {".kfr"}, is_kfr, read_kfr, write_kfr},
      {"a Fractint formula file", {".frm"}, is_frm, read_frm},
      {"some other TOML", {}, is_other_toml, refuse_toml},
      {"a place as people write it", {".txt"}, is_written_place, read_written_place},
      {.name = "an MP4", .endings = {".mp4"}, .stores = Stores::encoded_frames, .most_depth = 8},
      {.name = "a QuickTime film", .endings = {".mov"}, .stores = Stores::encoded_frames},
      {.name = "a Matroska film", .endings = {".mkv"}, .stores = Stores::encoded_frames},
      {.name = "a WebM film", .endings = {".webm"}, .stores = Stores::encoded_frames},
      {.name = "a GIF", .endings = {".gif"}, .stores = Stores::encoded_frames, .most_depth = 8},
      {.name = "a Y4M", .endings = {".y4m"}, .stores = Stores::raw_frames, .most_depth = 8},
      {.name = "a PNG", .endings = {".png"}, .signatures = {png_signature},
       .text_inside = text_in_png, .write_picture = make_png_writer, .stores = Stores::colours},
      {.name = "a JPEG", .endings = {".jpg", ".jpeg"}, .signatures = {"\xFF\xD8\xFF"},
       .text_inside = text_in_jpeg, .write_picture = make_jpeg_writer, .stores = Stores::colours,
       .most_depth = 8, .longest_side = 65'500},
      {.name = "a TIFF", .endings = {".tif", ".tiff"},
       .signatures = {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
       .text_inside = text_in_tiff, .write_picture = make_tiff_writer, .stores = Stores::colours},
      {.name = "an EXR", .endings = {".exr"}, .signatures = {"\x76\x2F\x31\x01"},
       .text_inside = text_in_exr, .write_picture = make_exr_writer,
       .stores = Stores::light_and_channels},
      {.name = "a NumPy array", .endings = {".npy"},
       .write_picture = make_npy_writer, .stores = Stores::counts},
  };
  // clang-format on
  return table;
}

namespace {

bool serves(const Format& format, Purpose purpose) {
  switch (purpose) {
    case Purpose::opening:
      return format.read != nullptr || format.text_inside != nullptr;
    case Purpose::location:
      return format.write_location != nullptr;
    case Purpose::palette:
      return format.write_palette != nullptr;
    case Purpose::picture:
      return format.write_picture != nullptr;
    case Purpose::film:
      // A film may be numbered pictures.
      return format.stores == Stores::colours || format.stores >= Stores::raw_frames;
  }
  return false;
}

}  // namespace

std::vector<std::string> endings_for(Purpose purpose) {
  std::vector<std::string> endings;
  for (const Format& format : formats()) {
    for (const std::string& ending : format.endings) {
      if (serves(format, purpose) && std::ranges::count(endings, ending) == 0)
        endings.push_back(ending);
    }
  }
  return endings;
}

std::string endings_text(Purpose purpose) { return any_of_text(endings_for(purpose)); }

bool is_named_for(Purpose purpose, const std::filesystem::path& path) {
  return has_ending(path.filename().string(), endings_for(purpose));
}

const Format& format_for(Purpose purpose, const std::filesystem::path& path) {
  // The last is taken, so that .f3.toml wins over .toml.
  const Format* found = nullptr;
  for (const Format& format : formats()) {
    if (serves(format, purpose) && has_ending(path.filename().string(), format.endings))
      found = &format;
  }
  if (found != nullptr) return *found;
  throw InputError(
      fmt::format("{}: the name must end in {}", path.string(), endings_text(purpose)));
}

std::vector<std::string> save_location(const std::filesystem::path& path, const Location& location,
                                       const std::optional<PictureFormat>& picture) {
  const LocationText file = format_for(Purpose::location, path).write_location(location, picture);
  write_file_atomically(path, file.text, true);
  return file.notes;
}

void save_palette(const std::filesystem::path& path, Palette palette) {
  // These characters have a meaning of their own in one of the formats.
  palette.name = palette.name.empty() ? "palette" : without_marks(palette.name, "{};\"\\=");
  write_file_atomically(path, format_for(Purpose::palette, path).write_palette(palette), true);
}

void save_pixels(const std::filesystem::path& path, Size size, std::span<const uint32_t> pixels,
                 const std::string& location_text) {
  if (size.area() == 0 || pixels.size() != size.area()) {
    throw std::invalid_argument("a picture's pixels do not match its size");
  }
  const auto writer = format_for(Purpose::picture, path).write_picture(path, {size}, location_text);
  writer->add_rows({.rows = size.height, .pixels = pixels});
  writer->commit();
}

void validate(const PictureFormat& picture, const Format& format) {
  validate_picture_size(picture.size, "the size");
  if (picture.depth > format.most_depth) {
    throw InputError(fmt::format("{} has {} bits a channel; for {}, write a .png or a .tif",
                                 format.name, format.most_depth, picture.depth));
  }
  if (std::max(picture.size.width, picture.size.height) > format.longest_side) {
    throw InputError(fmt::format("{}'s sides have at most {} pixels; write a .png or a .tif",
                                 format.name, format.longest_side));
  }
}

}  // namespace mscope
