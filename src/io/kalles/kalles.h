#pragma once

// Kalles Fraktaler's locations (.kfr) and palettes (.kfp).

#include "io/text_file.h"

namespace mscope {

bool is_kfr(const TextFile& file);
std::vector<FileEntry> read_kfr(const TextFile& file);
LocationText write_kfr(const Location& location, const std::optional<PictureFormat>& unused = {});

bool is_kfp(const TextFile& file);
std::vector<FileEntry> read_kfp(const TextFile& file);
std::string write_kfp(const Palette& palette);

/// Whether any line starts with a key that Kalles Fraktaler writes, and a colon.
bool is_kalles_text(std::string_view plain_text);
Fields kalles_fields(const TextFile& file);

/// The view must have been read first, since the counts depend on its formula's power.
void read_kalles_colouring(const Fields& fields, LoadedLocation& loaded);
void write_kalles_colouring(const Location& location, LocationText& file);
Formula read_kalles_formula(const Fields& fields);
LocationText write_kalles_formula(const Formula& formula);

/// Throws InputError, which starts with `what` and names what operations cannot express.
Formula parse_kalles_hybrid(std::string_view text, const std::string& what);

/// Throws InputError, which names what a hybrid cannot express.
std::string kalles_hybrid_text(const Formula& formula);

}  // namespace mscope
