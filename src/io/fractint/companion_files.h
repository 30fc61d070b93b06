#pragma once

#include <filesystem>
#include <map>

#include "io/fractint/formula_entry.h"

namespace mscope {

/// Finds the formulas and palettes that the entries of a .par file name. It looks beside the file,
/// in the folders for their kind there and one level up, and in the user's own two places. Only a
/// file's name is taken from an entry, never its folder. Each file is read once.
class CompanionFiles {
 public:
  explicit CompanionFiles(const TextFile& par) : par_(par) {}

  /// From the file, or else from the `frm:` entries of the .par. Throws InputError.
  FormulaEntry formula(std::string_view file, std::string_view name);
  /// Throws InputError.
  const std::vector<Rgb>& colours(std::string_view file);

 private:
  std::vector<std::filesystem::path> find(const std::string& name, std::string_view kind);

  const TextFile& par_;
  std::map<std::filesystem::path, std::vector<std::string>> listings_;
  std::map<std::filesystem::path, FormulaIndex> formulas_;
  std::map<std::string, std::vector<Rgb>> colours_;
};

}  // namespace mscope
