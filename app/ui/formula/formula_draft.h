#pragma once

#include <map>

#include "io/location.h"

namespace mscope {

/// What the user has typed and set in the editor, right or wrong.
struct FormulaDraft {
  std::string text;
  std::string start;
  /// By name. A value is kept while the text does not read its parameter, as happens in the middle
  /// of an edit.
  std::map<std::string, std::string> values;

  static FormulaDraft of(const Formula& formula);

  bool operator==(const FormulaDraft&) const = default;
};

struct DraftFault {
  std::string message;
  bool in_start = false;
  std::optional<size_t> place;  ///< In bytes from the start of that field.
};

struct DraftReading {
  std::optional<DraftFault> fault;
  Formula formula;
  /// Where to look at the formula. It is absent when the place is to stay.
  std::optional<View> view;
};

/// Parses the draft, to take the place of the view's formula. A formula with new statements or a
/// new start is framed, unless `keep_place`. It may take tens of milliseconds.
DraftReading read_draft(const FormulaDraft& draft, const View& view, bool keep_place);

/// Whether it is an entry in Fractint's language, which takes no other start.
bool sets_own_start(const Formula& formula);

/// The location with another view. A colour for each root comes and goes with the roots.
Location with_formula_view(Location location, const View& view);

}  // namespace mscope
