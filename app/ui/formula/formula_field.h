#pragma once

#include <optional>
#include <string>

namespace mscope {

/// A field for a formula's text, which changes `text` at every keystroke. It marks what starts at
/// the byte `fault`. Esc leaves the field and keeps the text.
void draw_formula_field(const char* name, std::string& text, std::optional<size_t> fault);

/// The same for one line, with a hint while it is empty.
void draw_formula_line(const char* name, std::string& text, std::optional<size_t> fault,
                       const char* hint);

}  // namespace mscope
