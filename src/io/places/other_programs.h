#pragma once

// The locations of other programs, for the table of formats, and what their readers share.

#include "io/text_file.h"

namespace mscope {

bool is_fraktaler(const TextFile& file);
std::vector<FileEntry> read_fraktaler(const TextFile& file);
LocationText write_fraktaler(const Location& location, const std::optional<PictureFormat>& picture);

bool is_xaos(const TextFile& file);
std::vector<FileEntry> read_xaos(const TextFile& file);

bool is_rust_fractal(const TextFile& file);
std::vector<FileEntry> read_rust_fractal(const TextFile& file);

bool is_fractadyne(const TextFile& file);
std::vector<FileEntry> read_fractadyne(const TextFile& file);

/// A missing zoom is 1.
Decimal radius_from_zoom(const Fields& fields, std::string_view key);

/// Both Fraktalers give the logarithm of a stretch's factor, and keep its angle when that is 0.
Stretch stretch_of_octaves(double octaves, double angle);

/// The iteration limit to write for a program that has no automatic one. Refuses a view that
/// `program` cannot draw.
int64_t foreign_limit(const View& view, std::string_view program, std::vector<std::string>& notes);

/// The formula that other programs call, say, "Burning Ship", "Mandelbar" or "Multibrot 3".
std::optional<Formula> formula_called(std::string_view name);

}  // namespace mscope
