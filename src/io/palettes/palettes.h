#pragma once

// The palettes of other programs, for the table of formats, and what their readers share.

#include "io/text_file.h"

namespace mscope {

constexpr size_t max_palette_colours = 4096;

bool is_ggr(const TextFile& file);
std::vector<FileEntry> read_ggr(const TextFile& file);
std::string write_ggr(const Palette& palette);

bool is_ugr(const TextFile& file);
std::vector<FileEntry> read_ugr(const TextFile& file);
std::string write_ugr(const Palette& palette);

/// Fractint's .map and GIMP's .gpl differ only in a heading.
bool is_gpl(const TextFile& file);
std::vector<FileEntry> read_colour_list(const TextFile& file);
std::string write_map(const Palette& palette);
std::string write_gpl(const Palette& palette);

constexpr size_t fractint_colours = 256;
/// What Fractint gives the colours that a palette leaves out.
constexpr Rgb unset_fractint_colour{162, 162, 162};

/// The colours that a VGA card starts with, and so Fractint does.
std::vector<Rgb> vga_colours();

/// The 256 colours of `colors=`, or nothing when they are damaged or lie in another file.
std::vector<Rgb> read_fractint_colours(std::string_view text);

/// An entry that holds only a palette.
inline FileEntry palette_entry(Palette palette) {
  return {.loaded = {.location = {.colouring = {std::move(palette)}}, .has_colouring = true},
          .has_view = false};
}

/// A name for a palette that has only its file's.
inline std::string palette_name_of(const TextFile& file) {
  return file.ending.empty() ? "pasted" : std::filesystem::path(file.source).stem().string();
}

/// Joins the texts of `count` evenly spaced colours.
inline std::string sampled_text(const Palette& palette, size_t count,
                                const std::function<std::string(Rgb)>& text_of) {
  std::string text;
  for (size_t i = 0; i < count; ++i)
    text += text_of(palette.at(static_cast<double>(i) / static_cast<double>(count)));
  return text;
}

}  // namespace mscope
