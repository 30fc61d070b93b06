#pragma once

#include <imgui.h>

#include <array>

#include "io/store/settings.h"

/// The colours and sizes of all controls.
namespace mscope::theme {

/// The font's height at a scale of 1. Lengths are given in multiples of it, by ui::em().
constexpr float font_pixels = 16;
/// The one other size of type, for headings, tabs and keys.
constexpr float small_font_ems = 13.F / 16;

// apply() sets these.
inline ImU32 text, dim, accent, amber, good;
inline ImU32 surface;  ///< Of the side panel and of dialogs.
inline ImU32 bar;      ///< Of the toolbar, the tabs and the status bar.
inline ImU32 field;    ///< It is translucent, and so are `hover`, `chosen` and `line`.
inline ImU32 hover, chosen, line;
inline ImU32 primary;                ///< Behind a lit control.
inline std::array<ImU32, 4> series;  ///< For charts.

constexpr ImU32 on_primary = IM_COL32_WHITE;
/// For what is drawn on the picture itself, which no theme changes. The shadow under a marker lets
/// it show on any palette.
constexpr ImU32 marker = IM_COL32(236, 240, 246, 255);
constexpr ImU32 marker_shadow = IM_COL32(0, 0, 0, 160);

/// Sets the colours above, and Dear ImGui's style.
void apply(Theme theme, float scale);

}  // namespace mscope::theme
