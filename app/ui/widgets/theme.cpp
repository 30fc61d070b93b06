#include "app/ui/widgets/theme.h"

namespace mscope::theme {

namespace {

/// Every gap is a multiple of two pixels, and every control is as high as a button.
void set_sizes(ImGuiStyle& style) {
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = style.ItemInnerSpacing = {6, 6};
  style.CellPadding = {4, 4};
  style.WindowMinSize = {8, 8};
  style.WindowRounding = style.PopupRounding = 8;
  style.FrameRounding = style.ChildRounding = style.GrabRounding = 4;
  style.ScrollbarSize = style.GrabMinSize = 10;
  style.DisabledAlpha = 0.4F;
}

}  // namespace

void apply(Theme theme, float scale) {
  const bool is_light = theme == Theme::light;
  const auto either = [&](uint32_t dark, uint32_t light, uint32_t alpha = 255) {
    const uint32_t rgb = is_light ? light : dark;
    return IM_COL32(rgb >> 16, (rgb >> 8) & 255, rgb & 255, alpha);
  };
  const auto wash = [&](uint32_t alpha) { return either(0xffffff, 0x142038, alpha); };
  text = either(0xe4e8f0, 0x1c2028);
  dim = either(0x98a2b4, 0x5a6374);
  accent = either(0x68b4f0, 0x1262b8);
  amber = either(0xf6be54, 0x9c5400);
  good = either(0x78d0a0, 0x14804c);
  surface = either(0x1d2028, 0xf8f9fb);
  bar = either(0x14161c, 0xe9ecf1);
  primary = either(0x2c6caa, 0x2070c8);
  field = wash(16);
  line = wash(30);
  hover = wash(40);
  chosen = either(0x68b4f0, 0x2070c8, 52);
  series = {either(0xb294f0, 0x8060d0), either(0x58a8ec, 0x2878d0), either(0x62c89c, 0x20986c),
            either(0xf0b450, 0xd88c14)};

  ImGuiStyle& style = ImGui::GetStyle();
  style = {};
  is_light ? ImGui::StyleColorsLight(&style) : ImGui::StyleColorsDark(&style);
  set_sizes(style);
  style.ScaleAllSizes(scale);
  const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  paint(text, {ImGuiCol_Text});
  paint(dim, {ImGuiCol_TextDisabled});
  paint(surface, {ImGuiCol_WindowBg});
  paint(either(0x282c37, 0xffffff), {ImGuiCol_PopupBg});
  paint(bar, {ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  paint(field, {ImGuiCol_FrameBg, ImGuiCol_TableHeaderBg});
  paint(wash(24), {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive,
                   ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive});
  paint(line, {ImGuiCol_Border, ImGuiCol_Separator});
  paint(hover, {ImGuiCol_ButtonHovered, ImGuiCol_ScrollbarGrab});
  paint(chosen, {ImGuiCol_Header, ImGuiCol_ButtonActive});
  paint(wash(8), {ImGuiCol_TableRowBgAlt});
  paint(either(0x2c6caa, 0x9cc4ee), {ImGuiCol_PlotHistogram});
  paint(either(0x4c94d4, 0x2070c8), {ImGuiCol_SliderGrab});
  paint(accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});
  paint(0, {ImGuiCol_ScrollbarBg});
}

}  // namespace mscope::theme
