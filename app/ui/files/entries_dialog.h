#pragma once

#include <functional>

#include "io/formats.h"

namespace mscope {

/// Lists the places or palettes of a file that holds several, and says why some do not open.
class EntriesDialog {
 public:
  /// The first entry that opens is shown as chosen.
  void show(std::string source, std::vector<FileEntry> entries);

  /// Calls `use` with an entry that the user chooses. Returns false when the dialog is closed.
  bool draw(const std::function<void(const FileEntry&)>& use);

 private:
  std::string source_;
  std::vector<FileEntry> entries_;
  size_t current_ = 0;
  bool with_refused_ = false;
};

}  // namespace mscope
