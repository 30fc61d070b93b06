#include "io/fractint/companion_files.h"

#include <fmt/format.h>

#include <cstdlib>

#include "base/files.h"
#include "base/folder.h"
#include "base/system.h"
#include "io/palettes/palettes.h"

namespace mscope {

namespace {

namespace fs = std::filesystem;

/// In lower case, since DOS took no notice of case, and with an ending.
std::string bare_file_name(std::string_view path, const char* usual_ending) {
  const std::string name = lower_case(path.substr(path.find_last_of("/\\:") + 1));
  return name.find('.') == std::string::npos ? name + usual_ending : name;
}

TextFile companion_text(const fs::path& path) {
  return {read_file(path, max_text_bytes), path.filename().string(), false};
}

}  // namespace

std::vector<fs::path> CompanionFiles::find(const std::string& name, std::string_view kind) {
  const auto called = [&](const fs::path& folder, const std::string& wanted) {
    const auto [listing, is_new] = listings_.try_emplace(folder);
    std::error_code missing;
    for (auto entry = is_new ? fs::directory_iterator(folder, missing) : fs::directory_iterator();
         entry != fs::directory_iterator(); entry.increment(missing)) {
      listing->second.push_back(entry->path().filename().string());
    }
    if (is_new) std::ranges::sort(listing->second);
    std::vector<fs::path> paths;
    for (const std::string& one : listing->second) {
      if (one.size() == wanted.size() && lower_case(one) == wanted) paths.push_back(folder / one);
    }
    return paths;
  };
  std::vector<fs::path> found;
  const auto look_in = [&](const fs::path& folder) {
    for (const fs::path& path : called(folder, name)) {
      if (std::error_code ignored; fs::is_regular_file(path, ignored)) found.push_back(path);
    }
  };
  // Iterated Dynamics calls the folders "formula" and "map", and Fractint "formulas" and "maps".
  const auto look_below = [&](const fs::path& folder) {
    for (const char* plural : {"", "s"})
      std::ranges::for_each(called(folder, fmt::format("{}{}", kind, plural)), look_in);
  };
  const auto look_in_and_below = [&](const fs::path& folder) {
    look_in(folder);
    look_below(folder);
  };
  if (!par_.folder.empty()) {
    look_in_and_below(par_.folder);
    look_below(par_.folder.parent_path());
  }
  look_in_and_below(config_folder() / "fractint");
  if (const char* folder = std::getenv("FRACTDIR")) look_in_and_below(folder);
  return found;
}

FormulaEntry CompanionFiles::formula(std::string_view file, std::string_view name) {
  if (name.empty()) throw InputError("its type is formula, but it has no formulaname=");
  const std::string file_name = bare_file_name(file.empty() ? "fractint" : file, ".frm");
  std::vector<fs::path> paths;
  if (has_ending(file_name, {".frm", ".par"})) paths = find(file_name, "formula");
  const bool found_file = !paths.empty();
  // An empty path stands for the .par. It comes last, unless the entry names no file.
  paths.insert(file.empty() ? paths.begin() : paths.end(), fs::path());
  for (const fs::path& path : paths) {
    if (!formulas_.contains(path))
      formulas_.emplace(path,
                        FormulaIndex(path.empty() ? par_.blocks : companion_text(path).blocks));
    if (const FormulaEntry* entry = formulas_.at(path).find(name)) return *entry;
  }
  if (file.empty()) {
    throw InputError(fmt::format("its formula {} is in no frm: entry, and it has no formulafile=",
                                 in_quotes(name)));
  }
  if (found_file) {
    throw InputError(fmt::format("its formula {} is neither in {} nor in a frm: entry",
                                 in_quotes(name), in_quotes(file_name)));
  }
  throw InputError(fmt::format(
      "its formula {} is in {}, which was not found. Put that beside the .par file, or in {}",
      in_quotes(name), in_quotes(file_name), (config_folder() / "fractint").string()));
}

const std::vector<Rgb>& CompanionFiles::colours(std::string_view file) {
  const std::string name = bare_file_name(file, ".map");
  if (const auto known = colours_.find(name); known != colours_.end()) return known->second;
  const std::vector<fs::path> paths = find(name, "map");
  if (paths.empty() && name == "default.map") return colours_[name] = vga_colours();
  if (paths.empty() || !name.ends_with(".map"))
    throw InputError(fmt::format("{} was not found", in_quotes(name)));
  const std::vector<FileEntry> entries = read_colour_list(companion_text(paths.front()));
  std::vector<Rgb>& colours = colours_[name];
  for (const ColourStop& stop : entries.front().loaded.location.colouring.palette.stops)
    colours.push_back(stop.colour);
  colours.resize(fractint_colours, unset_fractint_colour);
  return colours;
}

}  // namespace mscope
