#pragma once

// A place as people write it: in a sentence, a web address or a command line. Any text that is in
// no other format is read as one.

#include "io/text_file.h"

namespace mscope {

/// The text gives a place, but a part that was not read may change it.
class UnclearPlace : public InputError {
 public:
  UnclearPlace(const std::string& message, const View& view)
      : InputError(message), understood(std::make_shared<View>(view)) {}

  std::shared_ptr<const View> understood;  ///< Shared, since copying an exception must not throw.
};

bool is_written_place(const TextFile& file);
/// Whether it gives --formula an entry, whose braces could pass for those of a Fractint file.
bool has_entry_as_option(const TextFile& file);
std::vector<FileEntry> read_written_place(const TextFile& file);

}  // namespace mscope
