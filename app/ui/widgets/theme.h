#pragma once

#include <imgui.h>

/// The panels' colours. imgui_session.cpp applies them, with the sizes.
namespace mscope::theme {

constexpr ImU32 text = IM_COL32(228, 232, 240, 255);
constexpr ImU32 dim = IM_COL32(146, 156, 174, 255);
constexpr ImU32 accent = IM_COL32(104, 180, 240, 255);
constexpr ImU32 amber = IM_COL32(246, 190, 84, 255);
constexpr ImU32 good = IM_COL32(120, 208, 160, 255);
constexpr ImU32 surface = IM_COL32(17, 20, 28, 242);
constexpr ImU32 field = IM_COL32(255, 255, 255, 16);
constexpr ImU32 primary = IM_COL32(44, 108, 170, 255);
/// For the parts of a chart.
constexpr ImU32 series[4]{IM_COL32(178, 140, 240, 255), IM_COL32(104, 180, 240, 255),
                          IM_COL32(120, 208, 160, 255), IM_COL32(246, 190, 84, 255)};

}  // namespace mscope::theme
