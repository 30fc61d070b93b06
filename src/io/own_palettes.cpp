#include "io/own_palettes.h"

#include "base/system.h"
#include "io/location.h"
#include "io/stored_json.h"

namespace mscope {

namespace {
constexpr int own_palette_format = 1;
constexpr std::string_view own_palette_ending = ".json";
}  // namespace

std::filesystem::path palettes_folder() { return config_folder() / "palettes"; }

LoadedPalettes load_own_palettes(const std::filesystem::path& folder) {
  LoadedPalettes loaded;
  for (const std::filesystem::path& file : stored_files(folder, {&own_palette_ending, 1})) {
    const auto problem = read_stored(file, own_palette_format, [&](const nlohmann::json& contents) {
      const auto text = contents.at("location").get<std::string>();
      loaded.palettes.push_back({palette_from_text(text, "location"), file});
    });
    if (problem) loaded.problems.push_back(*problem);
  }
  return loaded;
}

void save_own_palette(const std::filesystem::path& folder, OwnPalette& own) {
  if (own.file.empty()) own.file = unused_stored_file(folder, own_palette_ending);
  write_stored(own.file, own_palette_format,
               {{"location", location_to_text({.colouring = {own.palette}})}}, true);
}

}  // namespace mscope
