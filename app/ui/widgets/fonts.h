#pragma once

#include <string_view>

struct ImFont;

namespace mscope {

/// Gives Dear ImGui the built-in font, and the system's fonts for any characters that it lacks.
void add_fonts(float scale);
/// For the program's own labels. It lacks the characters that a user's text may have.
ImFont* small_font();

/// Notes the characters of a text that cannot be drawn yet, such as those of a Chinese file name.
void request_glyphs(std::string_view text);
/// Call between frames. Returns whether it has made the fonts anew.
bool add_requested_glyphs(float scale);

/// How many of the requested characters no font has.
int missing_glyphs();

}  // namespace mscope
