#pragma once

#include <exception>
#include <functional>

#include "io/fields.h"
#include "io/location.h"

namespace mscope {

/// The `name { ... }` blocks of Fractint and Ultra Fractal.
struct BracedBlock {
  std::string name;
  int line = 0;
  std::string body;  ///< Without comments and continued lines.
  std::string text;  ///< The same as it was written.
  bool closed = false;
};
std::vector<BracedBlock> braced_blocks(std::string_view text);

/// An entry for each block that is `wanted`. One that `read` refuses is listed with the cause.
std::vector<FileEntry> entries_of_blocks(std::span<const BracedBlock> blocks,
                                         bool (*wanted)(const BracedBlock&),
                                         const std::function<FileEntry(const BracedBlock&)>& read);

/// A file's text or a pasted one, in the forms that recognisers and readers look at.
struct TextFile {
  /// Throws InputError when the bytes are not text.
  TextFile(std::string_view bytes, std::string_view name, bool from_picture);

  /// The starts are in lower case.
  bool has_line_starting(std::initializer_list<const char*> starts) const;
  bool contains(std::string_view lower_text) const {
    return lower.find(lower_text) != std::string::npos;
  }
  /// Throws the InputError that says why the text is not TOML.
  const Fields& valid_toml() const;

  std::string source;            ///< Names the text in messages.
  std::filesystem::path folder;  ///< Where its file lies. It is empty for any other text.
  std::string ending;
  bool in_picture;
  std::string text;  ///< From plain_text().
  std::string lower;
  std::vector<BracedBlock> blocks;
  std::optional<Fields> toml;
  std::exception_ptr toml_error;
};

}  // namespace mscope
