#pragma once

#include <filesystem>

#include "render/still_renderer.h"

namespace mscope {

/// Finished bands of a picture, in the folder OUTPUT.parts, from which an interrupted job resumes.
/// Each file's name holds a hash of its job, so that no other job uses it.
class SavedBands {
 public:
  SavedBands(const std::filesystem::path& output, const Goal& goal);

  /// It never fails, and never takes room that the picture may need, since the picture comes first.
  void save(const Band& band);

  /// Passes the band that starts at this row to `sink`, if it is saved. Returns its rows, or 0.
  int replay(int first_row, const std::function<void(const Band&)>& sink);

  /// Removes the bands of every job with this output, and the folder if that leaves it empty.
  void remove() const;

 private:
  std::filesystem::path path_of(int first_row) const;

  std::filesystem::path folder_;
  Goal goal_;
  std::string prefix_;
};

}  // namespace mscope
