#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "colour/palette.h"

namespace mscope {

/// A palette that the user has made or opened. Each has its own file, as a bookmark has.
struct OwnPalette {
  Palette palette;
  std::filesystem::path file;  ///< Empty until it is saved.
};

struct LoadedPalettes {
  std::vector<OwnPalette> palettes;   ///< The oldest first.
  std::vector<std::string> problems;  ///< Says where each damaged file was set aside.
};

std::filesystem::path palettes_folder();
LoadedPalettes load_own_palettes(const std::filesystem::path& folder);

/// Returns once the palette is on the disk. Throws std::runtime_error.
void save_own_palette(const std::filesystem::path& folder, OwnPalette& own);

}  // namespace mscope
