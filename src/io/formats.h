#pragma once

// The readers and writers behind io/location.h.

#include "io/fields.h"
#include "io/location.h"

namespace mscope {

constexpr size_t max_palette_colours = 4096;

struct LocationText {
  std::string text;
  std::vector<std::string> notes;
};

bool is_own_format(const Fields& fields);
LoadedLocation read_own_format(const Fields& fields);
/// The tables `view` and `colouring`, whose keys start with `prefix`.
Location read_own_tables(const Fields& fields, const std::string& prefix);
Colouring read_own_colouring(const Fields& fields, const std::string& table);
/// The view's keys, without their table's heading.
std::string own_view_text(const View& view);
std::string own_colouring_text(const Colouring& colouring);

/// Whether any line starts with a key that Kalles Fraktaler writes, and a colon.
bool is_kalles_text(std::string_view plain_text);
Fields kalles_fields(std::string_view plain_text, std::string_view source);
LoadedLocation read_kalles(const Fields& fields);
/// The view must have been read first, since the counts depend on its formula's power.
void read_kalles_colouring(const Fields& fields, LoadedLocation& loaded);
void write_kalles_colouring(const Location& location, LocationText& file);
Palette read_kalles_palette(const Fields& fields, std::string name);
LocationText write_kalles(const Location& location);
Formula read_kalles_formula(const Fields& fields);
LocationText write_kalles_formula(const Formula& formula);

bool is_fraktaler(const Fields& fields);
LoadedLocation read_fraktaler(const Fields& fields);
LocationText write_fraktaler(const Location& location, const std::optional<PictureFormat>& picture);

/// Both programs give a zoom, which is 2 / radius. Missing, it is 1.
Decimal radius_from_zoom(const Fields& fields, std::string_view key);
Decimal zoom_of(const View& view);

/// Both programs give the logarithm of a stretch's factor, and keep its angle when that is 0.
Stretch stretch_of_octaves(double octaves, double angle);

/// The iteration limit to write for a program that has no automatic one. Refuses a view that
/// `program` cannot draw.
int64_t foreign_limit(const View& view, std::string_view program, std::vector<std::string>& notes);

/// The keys `width` and `height` of a table.
Size read_size(const Fields& fields, const std::string& table, Size fallback);

}  // namespace mscope
