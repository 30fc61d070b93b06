#pragma once

#include <filesystem>

#include "render/still_renderer.h"

namespace mscope {

/// Finished bands of a picture, in the folder OUTPUT.parts, from which an interrupted job resumes.
/// Each file's name holds a hash of its job, so that other jobs neither use nor remove it.
class SavedBands {
 public:
  SavedBands(const std::filesystem::path& output, const Goal& goal);

  void save(const Band& band);

  /// Passes the band that starts at this row to `sink`, if it is saved. Returns its rows, or 0.
  int replay(int first_row, const std::function<void(const Band&)>& sink);

  /// Once the picture is written. The folder goes too, if that leaves it empty.
  void remove() const;

 private:
  std::filesystem::path path_of(int first_row) const;

  std::filesystem::path folder_;
  Goal goal_;
  std::string prefix_;
};

}  // namespace mscope
