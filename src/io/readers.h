#pragma once

// The readers behind io/file_entries.h of formats that are never written. Each takes plain_text(),
// and throws InputError.

#include "io/fields.h"
#include "io/file_entries.h"

namespace mscope {

/// A place that is written for people: in a sentence, a web address or a command line.
LoadedLocation read_written_place(std::string_view text, std::string_view source);

/// The `name { ... }` blocks of Fractint and Ultra Fractal, without comments and continued lines.
struct BracedBlock {
  std::string name;
  int line = 0;
  std::string body;
  bool closed = false;
};
std::vector<BracedBlock> braced_blocks(std::string_view text);

bool is_fractint(std::span<const BracedBlock> blocks);
std::vector<FileEntry> read_fractint(std::span<const BracedBlock> blocks);
/// The 256 colours of `colors=`, or nothing when they are damaged or lie in another file.
std::vector<Rgb> read_fractint_colours(std::string_view text);

bool is_xaos(std::string_view text);
LoadedLocation read_xaos(std::string_view text, std::string_view source);

bool is_rust_fractal(const Fields& fields);
FileEntry read_rust_fractal(const Fields& fields);

bool is_fractadyne(std::string_view text);
LoadedLocation read_fractadyne(std::string_view text, std::string_view source);

bool is_ultra_fractal_gradients(std::span<const BracedBlock> blocks);
std::vector<FileEntry> read_ultra_fractal_gradients(std::span<const BracedBlock> blocks);
FileEntry read_gimp_gradient(std::string_view text, std::string_view source);
/// Fractint's .map and GIMP's .gpl.
FileEntry read_colour_list(std::string_view text, std::string_view source);

/// Throws InputError, with the format's name, for one that is known and is not read. The first
/// looks at a file's first bytes, and the second at its name.
void refuse_by_signature(std::string_view bytes, std::string_view source);
void refuse_by_ending(std::string_view source);

/// An entry that holds only a palette.
FileEntry palette_entry(Palette palette);
/// A name for a palette that has only its file's.
std::string palette_name_of(std::string_view source);

/// The formula that other programs call, say, "Burning Ship", "Mandelbar" or "Multibrot 3".
std::optional<Formula> formula_called(std::string_view name);

}  // namespace mscope
