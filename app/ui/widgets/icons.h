#pragma once

#include <imgui.h>

namespace mscope {

/// Strokes on a grid of 24 x 24, which stay sharp at any scale. Semicolons separate them. A stroke
/// is the points of a line, or "o X Y RADIUS" for a circle, or ". X Y" for a dot.
struct Icon {
  const char* strokes = nullptr;
};

void draw_icon(Icon icon, ImVec2 middle, ImU32 colour);

// clang-format off
namespace icons {
constexpr Icon menu{"4 6 20 6; 4 12 20 12; 4 18 20 18"};
constexpr Icon side_panel{"3 5 21 5 21 19 3 19 3 5; 9 5 9 19"};
constexpr Icon home{"3 12 12 4 21 12; 6 10 6 20 10 20 10 14 14 14 14 20 18 20 18 10"};
constexpr Icon undo{"9 4 4 9 9 14; 4 9 15 9 18 10.2 20 13 20 15 18 17.8 15 19 11 19"};
constexpr Icon redo{"15 4 20 9 15 14; 20 9 9 9 6 10.2 4 13 4 15 6 17.8 9 19 13 19"};
constexpr Icon folder{"3 5 9 5 11 8 21 8 21 19 3 19 3 5"};
constexpr Icon save{"12 3 12 15; 7 10 12 15 17 10; 4 16 4 20 20 20 20 16"};
constexpr Icon poster{"7 9 7 3 17 3 17 9; 7 17 3 17 3 9 21 9 21 17 17 17; 7 14 17 14 17 21 7 21 7 14"};
constexpr Icon film{"3 4 21 4 21 20 3 20 3 4; 7 4 7 20; 17 4 17 20; 3 9.3 7 9.3; 3 14.6 7 14.6; 17 9.3 21 9.3; 17 14.6 21 14.6"};
constexpr Icon gallery{"3 4 21 4 21 20 3 20 3 4; 3 17 9 11 14 16 17 13 21 17; . 16 8.5"};
constexpr Icon bookmark{"6 3 18 3 18 21 12 16 6 21 6 3"};
constexpr Icon die{"4 4 20 4 20 20 4 20 4 4; . 8.3 8.3; . 15.7 8.3; . 12 12; . 8.3 15.7; . 15.7 15.7"};
constexpr Icon grid{"4 4 10 4 10 10 4 10 4 4; 14 4 20 4 20 10 14 10 14 4; 4 14 10 14 10 20 4 20 4 14; o 17 17 3.4"};
constexpr Icon arrow{"20 4 13 21 11 13 3 11 20 4"};
constexpr Icon crosshair{"o 12 12 7; 12 2 12 8; 12 16 12 22; 2 12 8 12; 16 12 22 12"};
constexpr Icon chart{"4 3 4 21; 8 7 21 7; 8 12 13 12; 8 17 17 17"};
constexpr Icon search{"o 10.5 10.5 6.5; 15.5 15.5 21 21"};
constexpr Icon pin{"12 21.5 6 13.5 5 9.5 6 6 8.7 3.6 12 2.8 15.3 3.6 18 6 19 9.5 18 13.5 12 21.5; o 12 9.8 2.4"};
constexpr Icon z_squared{"4 10 13 10 4 20 13 20; 16 5 17 3.6 19 3.4 20.3 4.6 20 6.4 16.2 10.4 21 10.4"};
constexpr Icon drop{"12 3 6.4 10.6 5.3 14.5 6.3 18 9 20.4 12 21 15 20.4 17.7 18 18.7 14.5 17.6 10.6 12 3"};
constexpr Icon discs{"o 12 12 4.6; o 18.2 7.2 3; o 5.8 16.8 3"};
constexpr Icon chip{"6 6 18 6 18 18 6 18 6 6; 10 2 10 6; 14 2 14 6; 10 18 10 22; 14 18 14 22; 2 10 6 10; 2 14 6 14; 18 10 22 10; 18 14 22 14"};
constexpr Icon cross{"7 7 17 17; 17 7 7 17"};
constexpr Icon plus{"6 12 18 12; 12 6 12 18"};
constexpr Icon minus{"6 12 18 12"};
}  // namespace icons
// clang-format on

}  // namespace mscope
